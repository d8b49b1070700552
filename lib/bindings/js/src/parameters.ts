// The library's table of parameters.

import { PARAMETERS, PARAMETER_INFO } from "./abi.js";
import type * as abi from "./abi.js";
import { output } from "./arguments.js";
import { idOf } from "./ctypes.js";
import type { Runtime } from "./runtime.js";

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

export function parameterIds(names: readonly abi.Parameter[]): Int32Array {
  return Int32Array.from(names, (name) => idOf(PARAMETERS, name));
}
