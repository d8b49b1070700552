// Parts the settings that can run from the bad values among them.

import type { Library } from "dpend";
import { FLAGS } from "./fields";
import type { Flag } from "./fields";
import { textOf } from "./settings";
import type { SettingError, Settings } from "./settings";
import { checkViews, createSystem, fanOf, rowTimes } from "./setup";
import { explain } from "./wording";

export interface Review {
  /** The settings, with each bad value put back to what it was. */
  usable: Settings;
  errors: SettingError[];
}

function firstError(library: Library, settings: Settings): SettingError | undefined {
  try {
    createSystem(library, settings).destroy();
    rowTimes(settings);
    fanOf(settings);
    checkViews(settings);
    return undefined;
  } catch (error) {
    return explain(error);
  }
}

/** The settings, with these flags as they are in `good`. */
export function restore(settings: Settings, flags: Flag[], good: Settings): Settings {
  return { ...settings, ...Object.fromEntries(flags.map((flag) => [flag, good[flag]])) };
}

/** The flags that differ from `good`. Those among `likely` come first. */
export function changesOf(settings: Settings, good: Settings, likely: Flag[]): Flag[] {
  const flags = [...new Set([...likely, ...FLAGS])];
  return flags.filter((flag) => textOf(settings, flag) !== textOf(good, flag));
}

/** Finds every value that is refused before a run begins, where `good` has none. */
export function review(library: Library, settings: Settings, good: Settings): Review {
  const error = firstError(library, settings);
  if (!error) return { usable: settings, errors: [] };
  const changed = changesOf(settings, good, error.suspects);
  if (changed.length === 0) return { usable: good, errors: [error] };

  // The field that a failure names may have been fine until another one changed.
  const culprit = changed.find(
    (flag) => firstError(library, restore(settings, [flag], good))?.message !== error.message,
  );
  const rest = review(library, restore(settings, culprit ? [culprit] : changed, good), good);
  return { usable: rest.usable, errors: [error.beside(culprit ?? changed[0]), ...rest.errors] };
}
