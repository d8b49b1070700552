// The animation, and the handles on its bobs that set the start.

import type { Library, State, System } from "dpend";
import { ARROWS, byId, disc, line, prepare, wrap } from "./dom";
import type { Spot } from "./dom";
import type { Flag } from "./fields";
import { drawFittings } from "./fittings";
import { gripOf, poseForGrip } from "./grips";
import type { Gesture } from "./history";
import { Scene } from "./scene";
import { anglesAsSettings, toDegrees, toRadians } from "./settings";
import type { Settings } from "./settings";
import { moveWithin, stopsOf } from "./stops";
import { isSmooth, poseAt } from "./trajectory";
import type { Trajectory } from "./trajectory";

const COLOURS = ["#5cb3ff", "#ffa04d"];
const FAINT = "#8fa0bd";
const TRAIL_ROWS = 480;
const TRAIL_SHADES = 24;
/** A moving bob is hard to hit, so a mouse takes one from this far, px. */
const MOUSE_REACH = 40;
/** A dragged angle is rounded to 0.1°, which must not take it past a stop. */
const STOP_MARGIN = toRadians(0.1);

interface Hand {
  /** Stops the clock, and returns the function that lets it go again. */
  hold: () => () => void;
  place: (start: Settings, gesture: Gesture) => void;
  /** Turns one start angle, whatever pose is on show. */
  turn: (flag: Flag, degrees: number, gesture: Gesture) => void;
}

export class Stage {
  readonly #canvas = byId<HTMLCanvasElement>("animation");
  /** Small copies of the stage, beside the views that choose a start. */
  readonly #insets = document.querySelectorAll<HTMLCanvasElement>(".inset canvas");
  readonly #handles = [byId("bob1"), byId("bob2")];
  readonly #library: Library;
  readonly #hand: Hand;
  #shown?: { system: System; scene: Scene; pose: State };

  constructor(library: Library, hand: Hand) {
    this.#library = library;
    this.#hand = hand;
    // Away from the handles, a finger must still scroll.
    this.#canvas.onpointerdown = (event) => event.pointerType === "mouse" && this.#grab(event);
    this.#handles.forEach((handle, link) => {
      let gesture = {};
      handle.onpointerdown = (event) => this.#grab(event);
      handle.onblur = () => (gesture = {});
      handle.onkeydown = (event) => {
        const arrow = ARROWS[event.key];
        if (!arrow || event.altKey) return;
        event.preventDefault();
        const degrees = (arrow[0] + arrow[1]) * (event.shiftKey ? 10 : 1);
        hand.turn(link ? "theta2" : "theta1", degrees, gesture);
      };
    });
  }

  /** Handles can overlap, so the nearer one is taken. */
  #grab(event: PointerEvent): void {
    const [first, second] = this.#handles.map((handle) => {
      const { x, y, width } = handle.getBoundingClientRect();
      return Math.hypot(x + width / 2 - event.clientX, y + width / 2 - event.clientY);
    });
    if (Math.min(first, second) > MOUSE_REACH) return;
    this.#drag(event.target as HTMLElement, first < second ? 0 : 1, event);
  }

  #drag(handle: HTMLElement, link: number, down: PointerEvent): void {
    if (!this.#shown || down.button !== 0) return;
    let { pose } = this.#shown;
    let isDragging = false;
    const release = this.#hand.hold();
    handle.setPointerCapture(down.pointerId);
    handle.onlostpointercapture = () => {
      handle.onpointermove = null;
      release();
    };
    handle.onpointermove = (event) => {
      // A click that wobbles must not replace the start.
      isDragging ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > 3;
      if (!this.#shown || !isDragging) return;
      const { system, scene } = this.#shown;
      const box = this.#canvas.getBoundingClientRect();
      const target = scene.toMetres([event.clientX - box.left, event.clientY - box.top]);
      const free = poseForGrip(this.#library, system, link, pose, target);
      const [theta1, theta2] = [free.theta1, free.theta2].map((angle) =>
        toRadians(wrap(toDegrees(angle))),
      );
      pose = moveWithin(stopsOf(system), pose, { ...free, theta1, theta2 }, STOP_MARGIN);
      const rounded = (angle: number): number => Number(toDegrees(angle).toFixed(1));
      this.#hand.place(anglesAsSettings(rounded(pose.theta1), rounded(pose.theta2)), down);
    };
  }

  /** A start whose run is not solved yet. */
  drawStart(system: System): void {
    this.#draw(system, system.state);
  }

  draw(system: System, run: Trajectory, position: number): void {
    this.#draw(system, poseAt(run, position), (pen, scene, tip) =>
      drawTrail(pen, scene, run, Math.floor(position), tip),
    );
  }

  #draw(
    system: System,
    pose: State,
    trail?: (pen: CanvasRenderingContext2D, scene: Scene, tip: Spot) => void,
  ): void {
    const points = system.pointsOf(pose);
    for (const canvas of [this.#canvas, ...this.#insets]) {
      const pen = prepare(canvas);
      const scene = new Scene(canvas, system);
      const joints = [scene.pivot, scene.toSpot(points.elbow), scene.toSpot(points.tip)];
      const centres = [scene.toSpot(points.centre1), scene.toSpot(points.centre2)];
      if (canvas === this.#canvas) drawBackdrop(pen, scene, system);
      trail?.(pen, scene, joints[2]);
      drawFittings(pen, system, pose, joints, scene.boldness);
      drawLinks(pen, system, joints, centres, scene.boldness);
    }
    const scene = new Scene(this.#canvas, system);
    this.#shown = { system, scene, pose };
    this.#handles.forEach((handle, link) => {
      const [x, y] = scene.toSpot(gripOf(system, points, link));
      handle.style.transform = `translate(${x}px, ${y}px)`;
      handle.ariaValueNow = wrap(toDegrees(link ? pose.theta2 : pose.theta1)).toFixed(1);
    });
  }
}

function drawBackdrop(pen: CanvasRenderingContext2D, scene: Scene, system: System): void {
  const l1 = system.getParameter("l1");
  for (const reach of [l1 + system.getParameter("l2"), l1]) {
    disc(pen, scene.pivot, reach * scene.scale, "#ffffff08");
  }
  const bottom = 2 * scene.pivot[1];
  pen.font = "13px system-ui, sans-serif";
  pen.fillStyle = FAINT;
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
  if (field !== 0) pen.fillText(field > 0 ? "B ⊙" : "B ⊗", 2 * scene.pivot[0] - 44, bottom - 16);
}

function drawTrail(
  pen: CanvasRenderingContext2D,
  scene: Scene,
  run: Trajectory,
  now: number,
  tip: Spot,
): void {
  const spots = [tip];
  for (let row = now; row >= 0 && row > now - TRAIL_ROWS; row--) {
    spots.push(scene.toSpot({ x: run.x2[row], y: run.y2[row] }));
  }
  const length = TRAIL_ROWS / TRAIL_SHADES;
  pen.save();
  pen.lineCap = "butt";
  for (let shade = 0; shade < TRAIL_SHADES; shade++) {
    pen.globalAlpha = 0.85 * (1 - shade / TRAIL_SHADES) ** 1.5;
    const piece = spots.slice(shade * length, (shade + 1) * length + 1);
    if (isSmooth(run)) line(pen, piece, 2 * scene.boldness, COLOURS[1]);
    else for (const spot of piece) disc(pen, spot, 2 * scene.boldness, COLOURS[1]);
  }
  pen.restore();
}

function drawLinks(
  pen: CanvasRenderingContext2D,
  system: System,
  joints: Spot[],
  centres: Spot[],
  boldness: number,
): void {
  const { shape } = system;
  const masses = [system.getParameter("m1"), system.getParameter("m2")];
  const sizes = masses.map(
    (mass) => boldness * Math.max(Math.cbrt(mass / Math.max(...masses)), 0.3),
  );
  for (const link of [0, 1]) {
    const ends = [joints[link], joints[link + 1], centres[link]];
    if (shape === "point_masses") line(pen, ends, 3 * boldness, "#dbe4f3");
    else line(pen, ends, (shape === "rods" ? 16 : 8) * sizes[link], COLOURS[link]);
  }
  for (const link of [0, 1]) {
    if (shape !== "rods") disc(pen, centres[link], 14 * sizes[link], COLOURS[link]);
    if (shape !== "point_masses") disc(pen, joints[link + 1], 4 * boldness, "#ffffff");
  }
  disc(pen, joints[0], 5 * boldness, "#ffffff");
}
