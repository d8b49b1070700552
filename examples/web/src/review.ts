// Parts the settings that can run from the bad values among them.

import type { Library } from "dpend";
import { FIELDS, FLAGS } from "./fields";
import type { Flag } from "./fields";
import { SettingError, textOf } from "./settings";
import type { Settings } from "./settings";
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

function restore(settings: Settings, flags: Flag[], good: Settings): Settings {
  return { ...settings, ...Object.fromEntries(flags.map((flag) => [flag, good[flag]])) };
}

/** Finds every bad value, where `good` is known to run. `failure` is how `settings` ran, if badly. */
export function review(
  library: Library,
  settings: Settings,
  good: Settings,
  failure?: SettingError,
): Review {
  const error = failure ?? firstError(library, settings);
  if (!error) return { usable: settings, errors: [] };
  const changed = FLAGS.filter((flag) => textOf(settings, flag) !== textOf(good, flag));
  if (changed.length === 0) return { usable: good, errors: [error] };

  // A message may name a field that was fine until another one changed.
  const named = error.suspects.filter((flag) => changed.includes(flag));
  const mends = (flag: Flag): boolean =>
    firstError(library, restore(settings, [flag], good))?.message !== error.message;
  const culprit =
    named.find((flag) => !FIELDS[flag].choices) ??
    named.at(0) ??
    (failure ? undefined : changed.find(mends));
  const rest = review(library, restore(settings, culprit ? [culprit] : changed, good), good);
  const beside = culprit ? [culprit] : changed.length === 1 ? changed : error.suspects;
  return { usable: rest.usable, errors: [new SettingError(beside, error.message), ...rest.errors] };
}
