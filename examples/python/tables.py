"""Reads a table of numbers as trackers and spreadsheets export it."""

import io
import re
from pathlib import Path

import pandas as pd

ROW_OF_NUMBERS = re.compile(r'\s*"?[-+]?[.,]?\d[\d.,eE+-]*"?\s*([;\t,])')


def read_table(path: Path) -> pd.DataFrame:
    """The header is the line above the first row of numbers. A title, empty rows and notes go."""
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    lines = [line for line in text.splitlines() if line.strip(" ;,\t")]
    first = next((n for n, line in enumerate(lines) if ROW_OF_NUMBERS.match(line)), 0)
    if first == 0:
        raise ValueError(f"{path} needs a line of column names, and then rows of numbers")
    separator = max(";\t,", key=lines[first - 1].count)
    source = io.StringIO("\n".join(lines[first - 1 :]))
    try:
        cells = pd.read_csv(source, sep=separator, header=None, dtype=str, skipinitialspace=True)
    except pd.errors.ParserError:
        raise ValueError(f"{path} has a row with more cells than its header has names") from None
    table = cells[1:].set_axis([str(name).strip().lower() for name in cells.iloc[0]], axis=1)
    table = table.loc[:, table.apply(lambda column: column.str.match(r"[-+.,]*\d", na=False).any())]
    try:
        return table.apply(lambda column: pd.to_numeric(column.str.replace(",", ".")))
    except ValueError as error:
        raise ValueError(f"{path} has a cell that is not a number: {error}") from None
