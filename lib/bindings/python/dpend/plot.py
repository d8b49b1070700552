"""Pictures, with Matplotlib: the `plot` extra. Each draws on `ax`, or else on a new figure."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

import numpy as np

try:
    import matplotlib.pyplot as plt
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "dpend.plot needs Matplotlib: pip install matplotlib", name=error.name
    ) from error
from matplotlib.animation import FuncAnimation
from matplotlib.axes import Axes
from matplotlib.colorbar import Colorbar
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import LogLocator

from ._arrays import Array
from ._dense_output import sample_through_events
from ._errors import InputError, choose
from ._fitting.result import Fit
from ._inputs import as_flag
from ._parameters import PARAMETERS
from ._settings import write_all
from ._solution import Solution
from .chaos import Family
from .ensemble import Bifurcation, ChaosMap, FlipMap, Sections

__all__ = [
    "angles",
    "animate",
    "bifurcation",
    "chaos_map",
    "energy",
    "families",
    "fit",
    "flip_map",
    "phase_portrait",
    "section",
]

_TIME = "$t$ (s)"
_CART_SIZE = np.array([0.4, 0.2])  # In lengths of link 1.
_NO_FLIP = "0.88"
_PARTS = {
    "theta1": r"$\theta_1$ (rad)",
    "theta2": r"$\theta_2$ (rad)",
    "omega1": r"$\omega_1$ (rad/s)",
    "omega2": r"$\omega_2$ (rad/s)",
}
_LABELS = {
    **{row.name: f"{row.name} ({row.unit})" for row in PARAMETERS if row.unit},
    **{name: label.replace(" (", " at the start (") for name, label in _PARTS.items()},
}


def _axes(ax: Axes | None, xlabel: str, ylabel: str) -> Axes:
    if ax is None:
        _, ax = plt.subplots(layout="constrained")
    ax.set(xlabel=xlabel, ylabel=ylabel)
    return ax


def _wrapped(angle: Array) -> Array:
    return np.asarray((angle + math.pi) % math.tau - math.pi)


def _wrapped_curve(angle: Array, other: Array) -> tuple[Array, Array]:
    """Leads the curve out at one edge and in at the other, rather than across the picture."""
    wrapped = _wrapped(angle)
    turns = np.rint((angle - wrapped) / math.tau)
    before = np.flatnonzero(np.diff(turns))
    after = before + 1
    edge = np.sign(turns[after] - turns[before]) * math.pi
    share = (edge - wrapped[before]) / (angle[after] - angle[before])
    at_edge = other[before] + share * (other[after] - other[before])
    gap, places = np.full(len(before), np.nan), np.repeat(after, 3)
    return (
        np.insert(wrapped, places, np.column_stack([edge, gap, -edge]).ravel()),
        np.insert(other, places, np.column_stack([at_edge, gap, at_edge]).ravel()),
    )


def _legend_above(ax: Axes, **options: Any) -> None:
    tight = {"handlelength": 1, "handletextpad": 0.5, "columnspacing": 1, "borderaxespad": 0}
    ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=3, frameon=False, **tight, **options)


def angles(solution: Solution, ax: Axes | None = None, *, wrap: bool = False) -> Axes:
    """Both angles against time. `wrap` keeps them within half a turn of hanging down."""
    wrap = as_flag("wrap", wrap)
    ax = _axes(ax, _TIME, "angle (rad)")
    for link, theta in enumerate([solution.theta1, solution.theta2], 1):
        angle, t = _wrapped_curve(theta, solution.t) if wrap else (theta, solution.t)
        ax.plot(t, angle, label=rf"$\theta_{link}$")
    _legend_above(ax)
    return ax


def phase_portrait(
    solution: Solution, ax: Axes | None = None, *, link: int = 2, wrap: bool = True
) -> Axes:
    """One link's rate against its angle."""
    theta, omega = solution.y[choose("link", link, {1: 0, 2: 1}) : 4 : 2]
    ax = _axes(ax, rf"$\theta_{link}$ (rad)", rf"$\omega_{link}$ (rad/s)")
    ax.plot(
        *(_wrapped_curve(theta, omega) if as_flag("wrap", wrap) else (theta, omega)), linewidth=0.8
    )
    return ax


def energy(solution: Solution, ax: Axes | None = None, *, variation: bool = False) -> Axes:
    """Kinetic, potential and total energy against time; or the total's `variation` alone."""
    energies = solution.energy
    if as_flag("variation", variation):
        ax = _axes(ax, _TIME, "change of total energy (J)")
        ax.plot(solution.t, energies.above_rest - energies.above_rest[:1])
        return ax
    ax = _axes(ax, _TIME, "energy (J)")
    ax.plot(solution.t, energies.kinetic, label="kinetic")
    ax.plot(solution.t, energies.potential, label="potential")
    ax.plot(solution.t, energies.total, label="total", color="black")
    _legend_above(ax)
    return ax


def _dots(count: int, least: float) -> dict[str, Any]:
    size = np.clip(150 / math.sqrt(1 + count), least, 6)
    return {"marker": ".", "linestyle": "", "markersize": size, "markeredgewidth": 0}


def section(
    sections: Solution | Iterable[Solution] | Sections, ax: Axes | None = None, *, link: int = 2
) -> Axes:
    """Sections from `chaos` or `ensemble` in one link's (theta, p), in a colour for each orbit."""
    column = choose("link", link, {1: 0, 2: 1})
    ax = _axes(ax, rf"$\theta_{link}$ (rad)", f"$p_{link}$ (kg m$^2$/s)")
    if isinstance(sections, Sections):
        theta, p = sections.states[..., column], sections.momenta[..., column]
        orbits = [(theta[member], p[member]) for member in np.ndindex(theta.shape[:-1])]
    else:
        runs = [sections] if isinstance(sections, Solution) else sections
        orbits = [(run.states[:, column], run.canonicals[:, 2 + column]) for run in runs]
    dots = _dots(sum(int(np.isfinite(theta).sum()) for theta, _ in orbits), 1.5)
    for theta, p in orbits:
        ax.plot(_wrapped(theta), p, **dots)
    return ax


def bifurcation(diagram: Bifurcation, ax: Axes | None = None, *, show: str = "theta1") -> Axes:
    """One part of the state, once a period, against the parameter."""
    column = choose("show", show, {name: index for index, name in enumerate(_PARTS)})
    ax = _axes(ax, _LABELS.get(diagram.parameter, diagram.parameter), _PARTS[show])
    x, y = np.broadcast_arrays(diagram.values[:, np.newaxis], diagram.states[..., column])
    y = _wrapped(y) if show.startswith("theta") else y
    ax.plot(x.ravel(), y.ravel(), color="black", rasterized=True, **_dots(y.size, 1.0))
    ax.margins(x=0.01)
    return ax


def families(curves: Family | Iterable[Family], ax: Axes | None = None) -> Axes:
    """The period along families of orbits: solid where they are stable, and dotted where not."""
    curves = [curves] if isinstance(curves, Family) else list(curves)
    if len(followed := {family.by for family in curves}) != 1:
        raise InputError(f"the families must follow one quantity, not {sorted(followed)}")
    by = curves[0].by
    ax = _axes(ax, "energy (J)" if by == "energy" else _LABELS.get(by, by), "period (s)")
    for number, family in enumerate(curves):
        curve = np.array([family.values, [orbit.period for orbit in family.orbits]])
        ends = [0, *family.bifurcations, len(family.orbits) - 1]
        stable = bool(family.orbits) and family.orbits[0].stable
        for first, last in itertools.pairwise(ends):
            ax.plot(*curve[:, first : last + 1], "-" if stable else ":", color=f"C{number}")
            stable = not stable
        ax.plot(*curve[:, family.bifurcations], "o", color=f"C{number}", markersize=4)
    key = {"stable": "-", "unstable": ":"}
    _legend_above(ax, handles=[Line2D([], [], ls=key[name], c="0.3", label=name) for name in key])
    return ax


def _colour_map(ax: Axes, x: Array, y: Array, values: Any, label: str, **style: Any) -> Colorbar:
    mesh = ax.pcolormesh(x, y, values, rasterized=True, **style)
    ax.set_box_aspect(len(y) / len(x))
    return ax.figure.colorbar(mesh, ax.inset_axes((1.04, 0, 0.05, 1)), format="%g", label=label)


def chaos_map(
    cells: ChaosMap, ax: Axes | None = None, *, show: Literal["exponent", "megno"] = "exponent"
) -> Axes:
    """The Lyapunov exponent or the MEGNO over a window. Members that failed are grey."""
    names = {"exponent": "Lyapunov exponent (1/s)", "megno": "mean MEGNO"}
    label = f"{choose('show', show, names)} over {cells.duration:g} s"
    ax = _axes(ax, *(_LABELS.get(name, name) for name in cells.names))
    colours = plt.get_cmap("magma").with_extremes(bad="0.6")
    _colour_map(ax, cells.x, cells.y, getattr(cells, show), label, cmap=colours)
    return ax


def flip_map(flips: FlipMap, ax: Axes | None = None) -> Axes:
    """The time to the first flip, on a logarithmic scale of colour."""
    ax = _axes(ax, _LABELS["theta1"], _LABELS["theta2"])
    times = np.ma.masked_invalid(np.abs(flips.times))
    longest = abs(flips.duration) or 1.0
    shortest = min(times.min() if times.count() else longest, longest / 10)
    bar = _colour_map(
        ax,
        flips.theta1,
        flips.theta2,
        times,
        "time to the first flip (s)",
        cmap=plt.get_cmap("magma_r").with_extremes(bad=_NO_FLIP),
        norm=LogNorm(max(shortest, longest / 1e4), longest),
    )
    bar.ax.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    bar.minorticks_off()
    none = Patch(facecolor=_NO_FLIP, edgecolor="0.5", label=f"no flip within {longest:g} s")
    _legend_above(ax, handles=[none])
    return ax


def _states_at(solution: Solution, times: Array) -> Array:
    """Follows the true motion from the row before each time, however far apart the rows are."""
    sense = 1.0 if solution.t[-1] >= solution.t[0] else -1.0
    rows = np.maximum(np.searchsorted(sense * solution.t, sense * times, side="right") - 1, 0)
    core, states = solution.system._core, np.empty((len(times), solution.states.shape[1]))
    for row, first, count in zip(*np.unique(rows, return_index=True, return_counts=True)):
        write_all(core, {"t": solution.t[row], "state": solution.states[row]})
        states[first : first + count] = sample_through_events(core, times[first : first + count])
    return states


def _draw_pendulum(
    ax: Axes, solution: Solution, times: Array, tail: int, colours: tuple[str, str, str]
) -> Callable[[int], tuple[Any, ...]]:
    """Returns the function that moves it to `times[now]`. Outside its own times it stands still."""
    model, (rods, first, second) = solution.system, colours
    states = _states_at(solution, times.clip(solution.t.min(), solution.t.max()))
    points, has_cart = model.points_of(states), "cart_x" in model.state_names
    pivot = states[:, 4] if has_cart else np.zeros(len(times))
    cart = Rectangle((0, 0), *(model.l1 * _CART_SIZE), color=rods, alpha=0.4, visible=has_cart)
    ax.add_patch(cart)
    if has_cart:
        left, right = ax.get_xlim()
        reach = ax.get_ylim()[1]
        ax.set_xlim(min(left, pivot.min() - reach), max(right, pivot.max() + reach))
        rail = np.clip([model.cart_min, model.cart_max], *ax.get_xlim())
        ax.plot(rail, [0, 0], color="0.6", linewidth=1, zorder=0)
    elbow, tip, centres = points.elbow, points.tip, (points.centre1, points.centre2)
    (path,) = ax.plot([], [], color=second, linewidth=1, alpha=0.7)
    (links,) = ax.plot([], [], "o-", color=rods, linewidth=2, markersize=4)
    sizes = 200 * (np.array([model.m1, model.m2]) / max(model.m1, model.m2)) ** (2 / 3)
    masses = ax.scatter([0, 0], [0, 0], s=sizes, color=[first, second], zorder=3)

    def move(now: int) -> tuple[Any, ...]:
        recent = slice(max(now - tail, 0), now + 1)
        x = pivot[now]
        path.set_data(pivot[recent] + tip.x[recent], tip.y[recent])
        links.set_data([x, x + elbow.x[now], x + tip.x[now]], [0, elbow.y[now], tip.y[now]])
        masses.set_offsets([[x + centre.x[now], centre.y[now]] for centre in centres])
        cart.set_xy((x - cart.get_width() / 2, -cart.get_height() / 2))
        return path, links, masses, cart

    return move


def animate(
    solution: Solution | Sequence[Solution],
    ax: Axes | None = None,
    *,
    fps: float = 50.0,
    speed: float = 1.0,
    trail: float = 1.0,
) -> FuncAnimation:
    """The swinging pendulum, at `speed` times real time, with the tip's last `trail` seconds.

    A list of solutions swings on one pivot and one clock, each in its own colour. Keep the result
    while it shows, or call its `save` or `to_jshtml`.
    """
    runs = [solution] if isinstance(solution, Solution) else list(solution)
    if not (0 < fps < math.inf and 0 < speed < math.inf and trail >= 0):
        raise InputError("fps and speed must be positive, and trail must not be negative")
    if not (runs and all(len(run.t) for run in runs)):
        raise InputError("the solution has no times to show")
    start, end = min(run.t.min() for run in runs), max(run.t.max() for run in runs)
    if runs[0].t[-1] < runs[0].t[0]:
        start, end = end, start
    frames = round(abs(end - start) * fps / speed) + 1
    fine = math.ceil(200 / fps)  # Points of the trail in a frame, so that it curves smoothly.
    times = np.linspace(start, end, (frames - 1) * fine + 1)
    tail = round(min(trail * fps / speed, frames) * fine)

    ax = _axes(ax, "$x$ (m)", "$y$ (m)")
    models = [run.system for run in runs]
    size = 1.1 * max(max(m.l1 + max(m.l2, abs(m.c2)), abs(m.c1)) for m in models)
    ax.set(xlim=(-size, size), ylim=(-size, size), aspect="equal")
    colours = [(f"C{n}",) * 3 for n in range(len(runs))] if runs[1:] else [("0.2", "C0", "C1")]
    moves = [_draw_pendulum(ax, run, times, tail, own) for run, own in zip(runs, colours)]
    clock = ax.text(0.03, 0.97, "", transform=ax.transAxes, verticalalignment="top")
    decimals = max(math.ceil(math.log10(fps / speed)), 0)

    def draw(frame: int) -> tuple[Any, ...]:
        clock.set_text(f"t = {times[frame * fine]:.{decimals}f} s")
        return *(artist for move in moves for artist in move(frame * fine)), clock

    figure = ax.figure.figure  # The outermost one, if `ax` is in a subfigure.
    return FuncAnimation(figure, draw, frames, interval=1000 / fps, blit=True)


def fit(result: Fit) -> Figure:
    """A new figure with a column for each recording: the data on the model, and the misses."""
    count = len(result.recordings)
    figure = plt.figure(figsize=(2 + 4 * count, 5), layout="constrained")
    axes = figure.subplots(2, count, sharex="col", squeeze=False, height_ratios=(2, 1))
    for index, (each, (above, below)) in enumerate(zip(result.recordings, axes.T)):
        for link in 0, 1:
            dots = {"marker": ".", "linestyle": "", "markersize": 3, "color": f"C{link}"}
            above.plot(
                each.t, _wrapped(each.measured[:, link]), label=rf"$\theta_{link + 1}$", **dots
            )
            below.plot(each.t, each.misses[:, link], **dots)
        if each.bad_frames:
            bad = list(each.bad_frames)
            crosses = np.repeat(each.t[bad], 2), _wrapped(each.measured[bad, :2]).ravel()
            above.plot(*crosses, "x", color="C3", label="left out", markersize=5)
        curves = [
            _wrapped_curve(each.states[rows, n], each.t[rows])
            for rows in each.pieces
            for n in (0, 1)
        ]
        lines = [above.plot(t, angle, "k", linewidth=0.6)[0] for angle, t in curves]
        lines[0].set_label("model")
        above.set_ylabel("angle (rad)")
        above.set_title(f"recording {index}", loc="left", fontsize="medium")
        _legend_above(above, markerscale=2)
        _axes(below, _TIME, "miss (rad)")
    return figure
