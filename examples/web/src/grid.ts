// Grids with steps of 1, 2, 5, 10..., so that a chosen point is a short decimal at any zoom.
// Level 0 has a step of 1, and higher levels are coarser.

const MAX_CELLS = 500;

/** The coordinate of a cell's centre. Going through text rounds it as a link's value is. */
export function centreOf(cell: number, level: number): number {
  const decade = Math.floor(level / 3);
  return Number(`${cell * [1, 2, 5][level - 3 * decade]}e${decade}`);
}

export function stepOf(level: number): number {
  return centreOf(1, level);
}

export function cellOf(value: number, level: number): number {
  return Math.round(value / stepOf(level));
}

export function snap(value: number, level: number): number {
  return centreOf(cellOf(value, level), level);
}

/** The finest level worth showing across `span`. */
export function levelFor(span: number): number {
  let level = 3 * Math.floor(Math.log10(span / MAX_CELLS));
  while (span / stepOf(level) > MAX_CELLS) level++;
  return level;
}
