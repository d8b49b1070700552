"""The cells of a map."""

from __future__ import annotations

import numpy as np

from ._arrays import Array
from ._errors import InputError


def cell_centres(
    size: int | tuple[int, int], across: tuple[float, float], up: tuple[float, float]
) -> tuple[Array, Array]:
    """Along each range, for `size` (width, height) cells."""
    width, height = np.broadcast_to(size, 2)
    if min(width, height) < 1 or width % 1 or height % 1:
        raise InputError(f"size = {size}: must be a whole number of at least 1")
    x, y = (
        (low + high) / 2 + (np.arange(cells) - (cells - 1) / 2) * ((high - low) / cells)
        for (low, high), cells in ((across, width), (up, height))
    )
    return x, y
