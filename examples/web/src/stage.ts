// The animation, and the handles on its bobs that set the start.

import type { Library, State, System } from "dpend";
import { drawBackdrop, drawCart } from "./backdrop";
import { ARROWS, byId, disc, line, prepare, wrap } from "./dom";
import type { Spot } from "./dom";
import type { Flag } from "./fields";
import { drawFittings } from "./fittings";
import { gripOf, poseForGrip } from "./grips";
import type { Gesture } from "./history";
import { Scene } from "./scene";
import { anglesAsSettings, toDegrees } from "./settings";
import type { Settings } from "./settings";
import { hasCart } from "./setup";
import type { Shaking } from "./shaking";
import { isSmooth, poseAt, valueAt } from "./trajectory";
import type { Angles, Trajectory } from "./trajectory";

const COLOURS = ["#5cb3ff", "#ffa04d"];
const TRUE_COLOUR = "#7fe0bb";
const TRAIL_ROWS = 480;
const TRAIL_SHADES = 24;
/** A moving bob is hard to hit, so a mouse takes one from this far, px. */
const MOUSE_REACH = 40;

interface Hand {
  /** Stops the clock, and returns the function that lets it go again. */
  hold: () => () => void;
  place: (start: Settings, gesture: Gesture) => void;
  /** Turns one start angle, whatever pose is on show. */
  turn: (flag: Flag, degrees: number, gesture: Gesture) => void;
}

/** A solved run, with what else the stage shows of it. */
export interface Film {
  system: System;
  run: Trajectory;
  shaking?: Shaking;
  truth?: Angles;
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
      pose = poseForGrip(this.#library, system, link, pose, target);
      const rounded = (angle: number): number => Number(toDegrees(angle).toFixed(1));
      this.#hand.place(anglesAsSettings(rounded(pose.theta1), rounded(pose.theta2)), down);
    };
  }

  /** A start whose run is not solved yet. */
  drawStart(system: System): void {
    this.#draw(system, system.state, [hasCart(system) ? system.rows.get()[4] : 0, 0]);
  }

  draw(film: Film, position: number): void {
    const { system, run, truth } = film;
    this.#draw(system, poseAt(run, position), pivotAt(film, position), (pen, scene, tip) => {
      drawTrail(pen, scene, film, Math.floor(position), tip);
      if (!truth || position > truth.theta1.length - 1) return;
      const points = system.pointsOf(poseAt(truth, position));
      const joints = [scene.pivot, scene.toSpot(points.elbow), scene.toSpot(points.tip)];
      line(pen, joints, 7 * scene.boldness, `${TRUE_COLOUR}90`);
      for (const joint of joints.slice(1)) disc(pen, joint, 17 * scene.boldness, TRUE_COLOUR);
    });
  }

  #draw(
    system: System,
    pose: State,
    place: Spot,
    trail?: (pen: CanvasRenderingContext2D, scene: Scene, tip: Spot) => void,
  ): void {
    const points = system.pointsOf(pose);
    for (const canvas of [this.#canvas, ...this.#insets]) {
      const pen = prepare(canvas);
      const scene = new Scene(canvas, system, place);
      const joints = [scene.pivot, scene.toSpot(points.elbow), scene.toSpot(points.tip)];
      const centres = [scene.toSpot(points.centre1), scene.toSpot(points.centre2)];
      if (canvas === this.#canvas) drawBackdrop(pen, scene, system);
      if (hasCart(system)) drawCart(pen, scene, system);
      trail?.(pen, scene, joints[2]);
      drawFittings(pen, system, pose, joints, scene.boldness);
      drawLinks(pen, system, joints, centres, scene.boldness);
    }
    const scene = new Scene(this.#canvas, system, place);
    this.#shown = { system, scene, pose };
    this.#handles.forEach((handle, link) => {
      const [x, y] = scene.toSpot(gripOf(system, points, link));
      handle.style.transform = `translate(${x}px, ${y}px)`;
      handle.ariaValueNow = wrap(toDegrees(link ? pose.theta2 : pose.theta1)).toFixed(1);
    });
  }
}

function pivotAt({ run, shaking }: Film, position: number): Spot {
  const [x, y] = shaking?.(valueAt(run.t, position)) ?? [0, 0];
  return [x + valueAt(run.further.get("cart_x"), position), y];
}

function drawTrail(
  pen: CanvasRenderingContext2D,
  scene: Scene,
  film: Film,
  now: number,
  tip: Spot,
): void {
  const [{ run }, spots] = [film, [tip]];
  for (let row = now; row >= 0 && row > now - TRAIL_ROWS; row--) {
    const [x, y] = pivotAt(film, row);
    spots.push(scene.inWorld(x + run.x2[row], y + run.y2[row]));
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
