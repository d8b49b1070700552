// The animation, and the handles on its bobs that set the start.

import type { State, System } from "dpend";
import { ARROWS, byId, disc, line, prepare, wrap } from "./dom";
import type { Spot } from "./dom";
import { Scene } from "./scene";
import { toDegrees } from "./settings";
import { poseAt } from "./trajectory";
import type { Trajectory } from "./trajectory";

const COLOURS = ["#5cb3ff", "#ffa04d"];
const FAINT = "#8fa0bd";
const TRAIL_ROWS = 480;
const TRAIL_SHADES = 24;

interface Hand {
  /** Stops the clock, and returns the function that lets it go again. */
  hold: () => () => void;
  /** Receives new start angles, in degrees. */
  place: (theta1: number, theta2: number) => void;
}

export class Stage {
  readonly #canvas = byId<HTMLCanvasElement>("animation");
  readonly #handles = [byId("bob1"), byId("bob2")];
  readonly #hand: Hand;
  #shown?: { system: System; scene: Scene; pose: State };

  constructor(hand: Hand) {
    this.#hand = hand;
    // A moving bob is hard to hit, so a mouse takes the nearer one. A finger must still scroll.
    this.#canvas.onpointerdown = (event) => {
      const [first, second] = this.#handles.map((handle) => {
        const { x, y, width } = handle.getBoundingClientRect();
        return Math.hypot(x + width / 2 - event.clientX, y + width / 2 - event.clientY);
      });
      if (event.pointerType === "mouse") this.#drag(this.#canvas, first < second ? 0 : 1, event);
    };
    this.#handles.forEach((handle, link) => {
      handle.onpointerdown = (event) => this.#drag(handle, link, event);
      handle.onkeydown = (event) => this.#nudge(link, event);
    });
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
      const [x, y] = scene.toMetres([event.clientX - box.left, event.clientY - box.top]);
      if (link === 0) {
        pose = { ...pose, theta1: Math.atan2(x, -y) };
      } else {
        // Of the two ways to bend the elbow, keep the one that moves it less.
        const [a, b] = system.solveTip(x, y).poses;
        pose = Math.cos(a.theta1 - pose.theta1) >= Math.cos(b.theta1 - pose.theta1) ? a : b;
      }
      this.#placeRounded(toDegrees(pose.theta1), toDegrees(pose.theta2));
    };
  }

  #nudge(link: number, event: KeyboardEvent): void {
    const arrow = ARROWS[event.key];
    if (!arrow || !this.#shown) return;
    event.preventDefault();
    const angles = [toDegrees(this.#shown.pose.theta1), toDegrees(this.#shown.pose.theta2)];
    angles[link] += (arrow[0] + arrow[1]) * (event.shiftKey ? 10 : 1);
    this.#placeRounded(angles[0], angles[1]);
  }

  #placeRounded(theta1: number, theta2: number): void {
    this.#hand.place(Number(wrap(theta1).toFixed(1)), Number(wrap(theta2).toFixed(1)));
  }

  draw(system: System, run: Trajectory, position: number): void {
    const pen = prepare(this.#canvas);
    const scene = new Scene(this.#canvas, system);
    const pose = poseAt(run, position);
    const points = system.pointsOf(pose);
    const joints = [scene.pivot, scene.toSpot(points.elbow), scene.toSpot(points.tip)];
    this.#shown = { system, scene, pose };

    drawBackdrop(pen, scene, system);
    drawTrail(pen, scene, run, Math.floor(position), joints[2]);
    drawLinks(pen, system, joints, [scene.toSpot(points.centre1), scene.toSpot(points.centre2)]);
    this.#handles.forEach((handle, link) => {
      const [x, y] = joints[link + 1];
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
    line(pen, spots.slice(shade * length, (shade + 1) * length + 1), 2, COLOURS[1]);
  }
  pen.restore();
}

function drawLinks(
  pen: CanvasRenderingContext2D,
  system: System,
  joints: Spot[],
  centres: Spot[],
): void {
  const { shape } = system;
  const masses = [system.getParameter("m1"), system.getParameter("m2")];
  const sizes = masses.map((mass) => Math.max(Math.cbrt(mass / Math.max(...masses)), 0.3));
  for (const link of [0, 1]) {
    const ends = [joints[link], joints[link + 1], centres[link]];
    if (shape === "point_masses") line(pen, ends, 3, "#dbe4f3");
    else line(pen, ends, (shape === "rods" ? 16 : 8) * sizes[link], COLOURS[link]);
  }
  for (const link of [0, 1]) {
    if (shape !== "rods") disc(pen, centres[link], 14 * sizes[link], COLOURS[link]);
    if (shape !== "point_masses") disc(pen, joints[link + 1], 4, "#ffffff");
  }
  disc(pen, joints[0], 5, "#ffffff");
}
