"""What a study hands back, and the tables and plots that it is made of."""

import csv
import io
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import dpend
from matplotlib.figure import Figure
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]

COLOURS = {
    "taylor": "#0072B2",
    "dop853": "#E69F00",
    "rk4": "#D55E00",
    "gauss2": "#999999",
    "gauss4": "#CC79A7",
    "gauss8": "#009E73",
}


@dataclass
class Findings:
    """Markdown for the page, and whether each claim that the page makes still holds."""

    text: str
    claims: dict[str, bool]


def table(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    header = list(header)
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def small(value: float) -> str:
    """Two digits, as in 1.2e-9."""
    mantissa, exponent = f"{value:.1e}".split("e")
    return f"{mantissa}e{int(exponent)}" if value else "0"


def new_figure(width: float = 8, height: float = 4) -> Figure:
    return Figure(figsize=(width, height), dpi=110, layout="constrained")


def save(figure: Figure, name: str, description: str) -> str:
    """Writes a plot with a small palette, and returns the Markdown that shows it."""
    for axes in figure.axes:
        axes.grid(color="#e6e6e6")
        axes.spines[["top", "right"]].set_visible(False)
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png")
    path = ROOT / "docs" / "images" / f"validation-{name}.png"
    path.parent.mkdir(exist_ok=True)
    picture = Image.open(buffer).convert("RGB")
    picture.quantize(128, Image.Quantize.MAXCOVERAGE).save(path, optimize=True)
    return f"![{description}](images/{path.name})"


def reference_rows(name: str) -> list[dict]:
    with (ROOT / "tests" / "data" / name).open(newline="") as file:
        return [
            {key: cell if key in ("case", "event") else float(cell) for key, cell in row.items()}
            for row in csv.DictReader(file)
        ]


def system_of(row: dict, **settings) -> dpend.System:
    """The model and start of a reference row."""
    model = {name: row[name] for name in dpend.System().parameters if name in row}
    start = [row.get(f"{name}_0", 0.0) for name in dpend.State._fields]
    return dpend.System(**model, state=start, **settings)


def state_of(row: dict) -> dpend.State:
    return dpend.State(*(row[name] for name in dpend.State._fields))
