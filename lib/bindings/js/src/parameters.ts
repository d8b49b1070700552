// The library's table of parameters, and those of a formula.

import { PARAMETERS, PARAMETER_INFO } from "./abi.js";
import type * as abi from "./abi.js";
import { NULL, inputText, output } from "./arguments.js";
import { INT32, WORD } from "./ctypes.js";
import type { Handle } from "./handle.js";
import type { Runtime } from "./runtime.js";

/** A built-in parameter, or one of the formula's. */
export type ParameterName = abi.Parameter | (string & {});

/** What a program needs to offer a parameter to its user. */
export interface ParameterInfo extends Pick<abi.ParameterInfo, "initial" | "lowest" | "highest"> {
  name: abi.Parameter;
  /** Such as "kg m^2"; "rad" for an angle, "" for a ratio. */
  unit: string;
  help: string;
  /** The heading that it belongs under, such as "links". */
  group: string;
}

export function describeParameters(runtime: Runtime): ParameterInfo[] {
  return Object.values(PARAMETERS).map((id) => {
    const info = output(PARAMETER_INFO);
    runtime.call("dp_describe_parameter", id, info);
    const { name, unit, help, group } = info.value;
    return {
      ...info.value,
      name: runtime.text(name) as abi.Parameter,
      unit: runtime.text(unit),
      help: runtime.text(help),
      group: runtime.text(group),
    };
  });
}

export function formulaParameters(handle: Handle): string[] {
  const names: string[] = [];
  for (let at; (at = handle.get(WORD, "dp_get_formula_parameter", names.length)) !== NULL;) {
    names.push(handle.runtime.text(at));
  }
  return names;
}

/** `others` are names that the call takes besides parameters. */
export function parameterIds(
  handle: Handle,
  names: readonly ParameterName[],
  others: Record<string, number> = {},
): Int32Array {
  return Int32Array.from(names, (name) => {
    if (Object.hasOwn(PARAMETERS, name)) return PARAMETERS[name as abi.Parameter];
    const id = output(INT32);
    if (handle.attempt("error_argument", "dp_find_parameter", inputText(name), id).status === 0) {
      return id.value;
    }
    if (Object.hasOwn(others, name)) return others[name];
    const known = [...Object.keys({ ...PARAMETERS, ...others }), ...formulaParameters(handle)];
    throw new RangeError(`"${name}" is not one of ${known.join(", ")}`);
  });
}
