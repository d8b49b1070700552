// What stands behind the links on the stage: their reach, the air, a cart, and a formula's places.

import type { System } from "dpend";
import { ticks } from "./charts";
import { brief, disc, line } from "./dom";
import type { Scene } from "./scene";

const FAINT = "#8fa0bd";
const END_COLOUR = "#ff5c7a";
const PLACE_COLOUR = "#b694f5";
/** Half the cart's width and height, px. */
const CART = [26, 12];

/** A pair of the formula's parameters, such as magnet_x and magnet_y, is drawn as a place. */
function drawPlaces(pen: CanvasRenderingContext2D, scene: Scene, system: System): void {
  const names = system.formulaParameters;
  for (const name of names.filter((each) => each.endsWith("_x")).map((each) => each.slice(0, -2))) {
    if (!names.includes(`${name}_y`)) continue;
    const [x, y] = ["x", "y"].map((axis) => system.getParameter(`${name}_${axis}`));
    const [left, top] = scene.toSpot({ x, y });
    disc(pen, [left, top], 7, PLACE_COLOUR);
    pen.fillText(name, left + 11, top + 4);
  }
  pen.fillStyle = FAINT;
}

export function drawBackdrop(pen: CanvasRenderingContext2D, scene: Scene, system: System): void {
  const l1 = system.getParameter("l1");
  for (const reach of [l1 + system.getParameter("l2"), l1]) {
    disc(pen, scene.pivot, reach * scene.scale, "#ffffff08");
  }
  const { clientWidth: right, clientHeight: bottom } = pen.canvas;
  pen.font = "13px system-ui, sans-serif";
  pen.fillStyle = FAINT;
  drawPlaces(pen, scene, system);
  const wind = system.getParameter("wind_force");
  if (wind !== 0) {
    pen.fillText("wind", 14, bottom - 16);
    pen.save();
    pen.translate(62, bottom - 20);
    pen.rotate((wind < 0 ? Math.PI : 0) - system.getParameter("wind_angle"));
    // prettier-ignore
    line(pen, [[-11, 0], [11, 0], [5, -5], [11, 0], [5, 5]], 1.5, FAINT);
    pen.restore();
  }
  const field = system.getParameter("bz");
  if (field !== 0) pen.fillText(field > 0 ? "B ⊙" : "B ⊗", right - 44, bottom - 16);
}

export function drawCart(pen: CanvasRenderingContext2D, scene: Scene, system: System): void {
  const [[x, y], width] = [scene.pivot, pen.canvas.clientWidth];
  const [across, up] = CART.map((pixels) => pixels * scene.boldness);
  const ends = ["cart_min", "cart_max"].map(
    (name) => scene.inWorld(system.getParameter(name), 0)[0],
  );
  const [left, right] = [Math.max(ends[0] - across, -9), Math.min(ends[1] + across, width + 9)];
  // prettier-ignore
  line(pen, [[left, y], [right, y]], 2, FAINT);
  // prettier-ignore
  for (const end of [left, right]) line(pen, [[end, y - up], [end, y + up]], 3, END_COLOUR);
  const [from, to] = [left, right].map((end) => scene.place[0] + scene.toMetres([end, y])[0]);
  pen.save();
  Object.assign(pen, { font: "11px system-ui, sans-serif", textAlign: "center", fillStyle: FAINT });
  for (const metres of ticks(from, to, (right - left) / 60)) {
    pen.fillText(`${brief(metres, 6)} m`, scene.inWorld(metres, 0)[0], y + up + 14);
  }
  pen.restore();
  pen.beginPath();
  pen.roundRect(x - across, y - up, 2 * across, 2 * up, 4);
  pen.fillStyle = "#5d6f93";
  pen.fill();
}
