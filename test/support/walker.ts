// A player-sized flood fill over half-metre cells. It knows a world only by its densities and its water.
const CELL = 0.5;
const BLOCK = 16;
/** In cells: 2 m tall, and a metre wide above the knee. */
const HEIGHT = 4;
const SIDES = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];

/** Tells whether a cell is rock, sampling the world a block at a time. */
export function rockOf(world) {
  const blocks = new Map();
  let last = { x: NaN };
  return (x, y, z) => {
    if (last.x !== x >> 4 || last.y !== y >> 4 || last.z !== z >> 4) {
      const key = `${x >> 4},${y >> 4},${z >> 4}`;
      if (!blocks.has(key)) {
        const origin = [x, y, z].map((cell) => (cell & -BLOCK) * CELL);
        const samples = world.sampleGrid({ origin, step: CELL, size: [BLOCK, BLOCK, BLOCK] });
        blocks.set(key, { x: x >> 4, y: y >> 4, z: z >> 4, samples });
      }
      last = blocks.get(key);
    }
    return last.samples[(x & 15) + BLOCK * ((y & 15) + BLOCK * (z & 15))] < 0;
  };
}

/**
 * Floods the dry ground that a player can walk to from `feet`, by steps of at most half a metre up or down, so
 * that every way can be walked back. `isAllowed` keeps it from spreading for ever. Returns a test for whether a
 * point was reached.
 */
export function walkFrom(world, feet, isAllowed) {
  const isRock = rockOf(world);
  const canStand = (x, y, z) => {
    if (!isRock(x, y - 1, z)) return false;
    for (let up = 0; up < HEIGHT; up++) {
      if (isRock(x, y + up, z)) return false;
      if (up > 0 && SIDES.some(([dx, dz]) => isRock(x + dx, y + up, z + dz))) return false;
    }
    return world.waterLevel(x * CELL, y * CELL, z * CELL) === null;
  };
  const cellsAt = (point) => {
    const [x, y, z] = point.map((metres) => Math.round(metres / CELL));
    return [-2, -1, 0, 1, 2].map((up) => [x, y + up, z]);
  };

  const frontier = cellsAt(feet).filter((cell) => canStand(...cell));
  const reached = new Set(frontier.map(String));
  for (let cell = frontier.pop(); cell; cell = frontier.pop()) {
    for (const [dx, dz] of SIDES) {
      for (const dy of [0, -1, 1]) {
        const next = [cell[0] + dx, cell[1] + dy, cell[2] + dz];
        if (!isRock(next[0], next[1] - 1, next[2]) || isRock(...next) || reached.has(String(next))) continue;
        if (!isAllowed(next.map((index) => index * CELL)) || !canStand(...next)) continue;
        reached.add(String(next));
        frontier.push(next);
      }
    }
  }
  return (point) => cellsAt(point).some((cell) => reached.has(String(cell)));
}
