import { readFile } from "node:fs/promises";
import { load } from "dpend";

// In a browser: load(await (await fetch("dpend.wasm")).arrayBuffer())
const library = await load(await readFile(new URL(import.meta.resolve("dpend/dpend.wasm"))));
const pendulum = library.createSystem();
pendulum.shape = "rods";
pendulum.setParameters({ m2: 2 });
pendulum.advanceTo(10);
console.log(pendulum.state.theta1, pendulum.energy.total);
pendulum.destroy();
