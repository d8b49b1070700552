"""Draws the pictures of docs/chaos.md and docs/control.md. It needs dpend and matplotlib."""

from __future__ import annotations

import argparse
import io
import itertools
import subprocess
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from dpend import System, chaos, control, ensemble, plot, solve
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle
from PIL import Image

WILD, TAME = (120, -30), (0, 120)
RED, BLUE, GREY = "#c8432b", "#2a6fb0", "#b8bcc4"


def at_rest(degrees: tuple[float, float], **settings: float) -> System:
    return System(state=(*np.radians(degrees), 0, 0), **settings)


def draw_jacobian() -> Figure:
    system, angles = System(), np.linspace(-np.pi, np.pi, 121)
    rate = [
        [np.linalg.eigvals(chaos.jacobian(system, 0, (a, b, 0, 0))).real.max() for a in angles]
        for b in angles
    ]
    figure, axes = plt.subplots(figsize=(5.2, 4))
    image = axes.imshow(rate, origin="lower", extent=(-180, 180, -180, 180), cmap="Reds")
    axes.set(xlabel="θ₁, degrees", ylabel="θ₂, degrees", title="The Jacobian at rest")
    figure.colorbar(image, label="largest real part of an eigenvalue, 1/s")
    return figure


def draw_transition() -> Figure:
    figure, axes = plt.subplots(figsize=(7, 3.4))
    times, nudge = np.linspace(0, 40, 201), 1e-10
    for start, colour in ((WILD, RED), (TAME, BLUE)):
        system = at_rest(start)
        columns = [chaos.transition_matrix(system, t)[0][:2, 0] for t in times]
        predicted = nudge * np.linalg.norm(columns, axis=1)
        nudged = np.add(system.state, (nudge, 0, 0, 0))
        gap = (
            solve(system, (0, 40), nudged, t_eval=times).y - solve(system, (0, 40), t_eval=times).y
        )
        axes.semilogy(times, predicted, color=colour, label=f"matrix, from {start}°")
        axes.semilogy(times, np.hypot(*gap[:2]), ".", color=colour, ms=3, label="two runs")
    axes.set(xlabel="t, s", ylabel="difference in angle, rad", title="θ₁ nudged by 1e-10 rad")
    axes.legend()
    return figure


def draw_spectrum() -> Figure:
    figure, panels = plt.subplots(1, 2, figsize=(8, 3.4), sharey=True)
    times = np.geomspace(3, 1e4, 200)
    for axes, start, colour in zip(panels, (WILD, TAME), (RED, BLUE)):
        spectra = []
        with chaos.Lyapunov(at_rest(start)) as estimate:
            for t in times:
                estimate.advance_to(t)
                spectra.append(estimate.spectrum)
        exponents = np.array([spectrum.exponents for spectrum in spectra])
        spread = np.array([spectrum.uncertainty for spectrum in spectra])
        decided = next(spectrum for spectrum in spectra if spectrum.verdict != "undecided")
        axes.fill_between(
            times, exponents[:, 0] - spread, exponents[:, 0] + spread, color="#e4e6ea"
        )
        axes.semilogx(times, exponents, color=colour)
        axes.axvline(decided.duration, color="black", ls=":")
        axes.text(decided.duration * 1.15, 1.6, decided.verdict)
        axes.set(xlabel="duration, s", title=f"From {start}°", ylim=(-1.6, 1.9))
    panels[0].set_ylabel("exponents, 1/s")
    return figure


def draw_verdicts() -> Figure:
    names, colours = ["undecided", "regular", "chaotic"], [GREY, BLUE, RED]
    durations = (20, 200, 2000)
    first, second = np.arange(5, 180, 10), np.arange(-175, 180, 10)
    verdicts = np.empty((len(durations), len(second), len(first)))
    for (i, b), (j, a) in itertools.product(enumerate(second), enumerate(first)):
        with chaos.Lyapunov(at_rest((a, b), tol=1e-7)) as estimate:
            for panel, duration in enumerate(durations):
                estimate.advance_to(duration)
                verdicts[panel, i, j] = names.index(estimate.spectrum.verdict)
    figure, panels = plt.subplots(1, 3, figsize=(7, 3.9), sharey=True)
    style = {"cmap": ListedColormap(colours), "vmin": 0, "vmax": 2, "origin": "lower"}
    for axes, duration, verdict in zip(panels, durations, verdicts):
        axes.imshow(verdict, extent=(0, 180, -180, 180), **style)
        axes.set(xlabel="θ₁, degrees", title=f"After {duration} s")
    panels[0].set_ylabel("θ₂, degrees")
    patches = [Patch(color=colour, label=name) for name, colour in zip(names, colours)]
    figure.legend(handles=patches, loc="outside right center")
    return figure


def draw_horizon() -> Figure:
    system = at_rest(WILD)
    spectrum = chaos.lyapunov_spectrum(system, 1e4)
    times, errors = np.linspace(0, 80, 801), np.geomspace(1e-14, 1e-2, 13)
    figure, axes = plt.subplots(figsize=(6, 3.4))
    for start in solve(system, (0, 200), t_eval=np.arange(0, 200, 10)).y.T:
        run = solve(system, (0, 80), start, t_eval=times).y
        parted = []
        for error in errors:
            twin = solve(system, (0, 80), np.add(start, (error, 0, 0, 0)), t_eval=times).y
            apart = times[np.hypot(*(twin - run)[:2]) > 1]
            parted.append(apart[0] if apart.size else np.nan)
        (dots,) = axes.semilogx(errors, parted, ".", color="#80868f", ms=4)
    (line,) = axes.semilogx(errors, [spectrum.horizon(error, 1) for error in errors], color=RED)
    axes.legend([line, dots], ["the horizon", "pairs of runs, from 20 points on the orbit"])
    axes.set(xlabel="start error, rad", ylabel="time to differ by 1 rad, s", ylim=0)
    return figure


def draw_sections() -> Figure:
    system = System()
    figure, panels = plt.subplots(1, 3, figsize=(9, 3.2))
    for axes, energy in zip(panels, (-25, -15, 1.3)):
        box = chaos.section_bounds(system, energy)
        shares = np.linspace(-0.97, 0.97, 16)
        points = [(0, share * box.p2_max) for share in shares]
        points += [(share * box.theta2_max, 0) for share in shares[9::2]]
        for theta2, p2 in points:
            orbit = chaos.section(system, 1000, chaos.section_start(system, energy, theta2, p2))
            wrapped = (orbit.theta2 + np.pi) % (2 * np.pi) - np.pi
            axes.plot(wrapped, orbit.p2, ".", ms=1.2, mew=0)
        axes.set(xlabel="θ₂, rad", title=f"E = {energy} J")
    panels[0].set_ylabel("p₂, kg m²/s")
    return figure


def draw_map() -> Figure:
    figure, (whole, part) = plt.subplots(1, 2, figsize=(9.6, 3.9))
    window = {"theta1": (1.0, 2.0), "theta2": (1.2, 2.8)}
    plot.chaos_map(ensemble.chaos_map(System(tol=1e-9), 60, 200), whole)
    plot.chaos_map(ensemble.chaos_map(System(tol=1e-9), 60, 200, window=window), part, show="megno")
    (left, right), (bottom, top) = window.values()
    whole.add_patch(Rectangle((left, bottom), right - left, top - bottom, fill=False, ec="white"))
    return figure


def draw_share() -> Figure:
    system, count = System(tol=1e-9), 1000
    energies = np.concatenate([np.arange(-28, 0, 1.5), np.arange(0, 40, 4), np.arange(40, 201, 10)])
    starts = [chaos.surface_starts(system, energy, count) for energy in energies]
    shares = (ensemble.indicators(system, 300, starts).megno > 5).mean(axis=1)
    figure, axes = plt.subplots(figsize=(7, 3.4))
    for name, weight in {"down_up": -1, "up_down": 1, "up_up": 3}.items():
        axes.axvline(weight * system.gravity, color=GREY, lw=1)
        axes.text(weight * system.gravity + 1, 0.03, name, rotation=90, color="0.4", size="small")
    spread = 2 * np.sqrt(shares * (1 - shares) / count)
    axes.errorbar(energies, shares, spread, color=RED, marker=".")
    axes.set(xlabel="energy, J", ylabel="chaotic share", ylim=(-0.02, 1.02))
    return figure


def draw_bifurcation() -> Figure:
    system = System(formula="a = 0; torque1 = a*sin(1.5*t)", friction1=3, friction2=3)
    figure, panels = plt.subplots(1, 2, figsize=(9.6, 3.8), sharey=True)
    for axes, span in zip(panels, [(17, 24), (21, 22)]):
        amplitudes = np.linspace(*span, 500)
        diagram = ensemble.bifurcation(system, "a", amplitudes, 2 * np.pi / 1.5, np.zeros(4))
        plot.bifurcation(diagram, axes, show="omega1").set_xlabel("amplitude a, N m")
        axes.label_outer()
    return figure


def draw_families() -> Figure:
    system, families = System(), []
    modes = control.normal_modes(system)
    for square, shape in zip(modes.omega_squared, modes.shapes):
        orbit = chaos.periodic_orbit(system, (*0.02 * shape, 0, 0), 2 * np.pi / np.sqrt(square))
        families.append(chaos.follow_orbit(system, orbit, "energy", 28, step=0.5))
    figure, (periods, *paths) = plt.subplots(1, 3, figsize=(9.6, 3.5), width_ratios=(1.5, 1, 1))
    plot.families(families, periods)
    for number, (axes, name) in enumerate(zip(paths, ("In phase", "In antiphase"))):
        family = families[number]
        for index in np.searchsorted(family.values, np.arange(-25, 28, 7.5)):
            orbit = family.orbits[index]
            times = np.linspace(0, orbit.period / 2, 200)
            run = solve(system, (0, orbit.period), orbit.state, t_eval=times)
            axes.plot(run.theta1, run.theta2, "-" if orbit.stable else ":", color=f"C{number}")
        axes.set(xlabel="θ₁, rad", ylabel="θ₂, rad", title=name)
    return figure


def draw_modes() -> Figure:
    figure, panels = plt.subplots(1, 4, figsize=(8, 3), sharey=True)
    for axes, name in zip(panels, ("down_down", "down_up", "up_down", "up_up")):
        modes = control.normal_modes(System(), name)
        rest = [np.pi * (link == "up") for link in name.split("_")]
        for x, square, shape in zip((-0.7, 0.7), modes.omega_squared, modes.shapes):
            angles = rest + 0.35 * shape
            xs, ys = np.cumsum([x, *np.sin(angles)]), np.cumsum([0, *-np.cos(angles)])
            axes.plot(xs, ys, "o-", color=BLUE if square > 0 else RED, markevery=[1, 2])
            axes.plot(x, 0, "k+")
            axes.text(x, -2.6, f"{square:.3g}", ha="center")
        axes.set(title=name, xlim=(-1.5, 1.5), ylim=(-2.7, 2.2), aspect="equal")
        axes.axis("off")
    return figure


def draw_balance(program: Path) -> Figure:
    table = subprocess.run([program.resolve()], capture_output=True, text=True, check=True).stdout
    run = np.genfromtxt(io.StringIO(table), delimiter=",", names=True)
    figure, (tilts, torque) = plt.subplots(1, 2, figsize=(8, 2.8))
    tilts.plot(run["t"], run["tilt1"], color=RED, label="link 1")
    tilts.plot(run["t"], run["tilt2"], color=BLUE, label="link 2")
    tilts.set(xlabel="t, s", ylabel="angle from the upright, rad")
    tilts.legend()
    torque.plot(run["t"], run["torque2"], color="black")
    torque.set(xlabel="t, s", ylabel="elbow torque, N m")
    return figure


def save(figure: Figure, path: Path) -> None:
    """A palette makes the file a third of the size."""
    buffer = io.BytesIO()
    figure.savefig(buffer, dpi=100)
    picture = Image.open(buffer).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE)
    picture.save(path, optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("balance", type=Path, help="the built example, build/examples/balance")
    parser.add_argument("folder", type=Path, help="where to write the pictures")
    parser.add_argument("names", nargs="*", help="the pictures to draw; by default, all")
    arguments = parser.parse_args()
    plt.rcParams.update({"figure.constrained_layout.use": True, "axes.titlesize": "medium"})
    figures = {
        "chaos-jacobian": draw_jacobian,
        "chaos-transition": draw_transition,
        "chaos-spectrum": draw_spectrum,
        "chaos-horizon": draw_horizon,
        "chaos-sections": draw_sections,
        "control-modes": draw_modes,
        "control-balance": lambda: draw_balance(arguments.balance),
        "chaos-verdicts": draw_verdicts,
        "chaos-map": draw_map,
        "chaos-share": draw_share,
        "chaos-bifurcation": draw_bifurcation,
        "chaos-families": draw_families,
    }
    if unknown := set(arguments.names) - set(figures):
        parser.error(f"no picture {min(unknown)}; there are {', '.join(figures)}")
    for name in arguments.names or figures:
        save(figures[name](), arguments.folder / f"{name}.png")


if __name__ == "__main__":
    main()
