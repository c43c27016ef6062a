import { beforeEach, describe, expect, test } from 'vitest';
import { closedShell, HOUSE_PLANS, housePlan, KarstError } from '../../index.ts';
import { stir, toUnit } from '../../math/hash.ts';
import { boxContains, boxOver, distanceBetween, grownBy, lerp, middleOf } from '../../math/space.ts';
import { createCellGraph } from '../../visibility/portals/cell-graph.ts';
import { line } from './craft/lining.ts';
import { Mason } from './craft/mason.ts';
import { LAYOUTS } from './layout.ts';

let draws = 0;
beforeEach(() => {
  draws = 0;
});
const random = () => toUnit(stir(5, draws++));
const pointIn = ({ min, max }) => min.map((low, axis) => lerp(low, max[axis], random()));
const towards = (from, to) =>
  to.map((at, axis) => (at - from[axis]) / Math.hypot(...to.map((x, i) => x - from[i])));

/** The nearest triangle along a ray, from either side unless it `culls` (Möller and Trumbore). */
function trace({ positions: p, indices }, [ox, oy, oz], [dx, dy, dz], culls = false) {
  let [distance, isFront] = [Infinity, false];
  for (let i = 0; i < indices.length; i += 3) {
    const a = 3 * indices[i];
    const b = 3 * indices[i + 1];
    const c = 3 * indices[i + 2];
    // biome-ignore format: one line for each vector
    const ux = p[b] - p[a], uy = p[b + 1] - p[a + 1], uz = p[b + 2] - p[a + 2],
      vx = p[c] - p[a], vy = p[c + 1] - p[a + 1], vz = p[c + 2] - p[a + 2],
      hx = dy * vz - dz * vy, hy = dz * vx - dx * vz, hz = dx * vy - dy * vx,
      sx = ox - p[a], sy = oy - p[a + 1], sz = oz - p[a + 2];
    const facing = ux * hx + uy * hy + uz * hz;
    const u = (sx * hx + sy * hy + sz * hz) / facing;
    if (!(u >= 0 && u <= 1) || (culls && facing < 0)) continue;
    const [qx, qy, qz] = [sy * uz - sz * uy, sz * ux - sx * uz, sx * uy - sy * ux];
    const v = (dx * qx + dy * qy + dz * qz) / facing;
    const t = (vx * qx + vy * qy + vz * qz) / facing;
    if (v >= 0 && u + v <= 1 && t > 0 && t < distance) [distance, isFront] = [t, facing > 0];
  }
  return { distance, isFront };
}

/** The cell that a ray is in after some metres, going by the portals that it crosses. */
function cellAfter(portals, start, from, way, metres) {
  const crossings = portals.flatMap(({ cells, polygon }) => {
    const box = boxOver(polygon);
    const axis = box.min.findIndex((low, i) => low === box.max[i]);
    const t = (box.min[axis] - from[axis]) / way[axis];
    const isThrough =
      t > 0 &&
      t < metres &&
      boxContains(grownBy(box, [1e-9, 1e-9, 1e-9]), ...from.map((at, i) => at + t * way[i]));
    return isThrough ? [{ t, cells }] : [];
  });
  return crossings
    .sort((a, b) => a.t - b.t)
    .reduce((cell, { cells }) => (cells.includes(cell) ? cells[1 - cells.indexOf(cell)] : 'lost'), start);
}

/** The top of a solid over a place. */
function topOf({ min, max, descends }, x, z) {
  if (!descends) return max[1];
  const [axis, at, sign] = descends[0] ? [0, x, descends[0]] : [2, z, descends[1]];
  const share = Math.min(Math.max((at - min[axis]) / (max[axis] - min[axis]), 0), 1);
  return lerp(max[1], min[1], sign > 0 ? share : 1 - share);
}

describe.each(HOUSE_PLANS)('%s', (name) => {
  const plan = housePlan(name);
  const layout = LAYOUTS[name];
  const graph = createCellGraph(plan.level);
  const { portals } = plan.level;
  const outside = () => {
    const angle = 2 * Math.PI * random();
    return [14 * Math.cos(angle), 0.3 + 12 * random() ** 2, 14 * Math.sin(angle)];
  };
  const whole = {
    min: layout.footprint.min.with(1, 0),
    max: layout.footprint.max.with(1, layout.footprint.max[1] + 3),
  };

  test('every ray ends on the front of a face of the cell that its portals lead to', () => {
    const meshes = [{ id: null, mesh: plan.shell }, ...plan.rooms];
    const faults = [];
    for (const { id, box } of meshes) {
      const own = portals.filter(({ cells }) => cells.includes(id));
      for (let ray = 0; ray < 100; ray++) {
        const from = box ? pointIn(grownBy(box, [-0.2, -0.2, -0.2])) : outside();
        if (plan.solids.some((solid) => boxContains(grownBy(solid, [0.25, 0.35, 0.25]), ...from))) continue;
        const goal =
          ray % 2 ? grownBy(boxOver(own[ray % own.length].polygon), [0.1, 0.1, 0.1]) : (box ?? whole);
        const way = towards(from, pointIn(goal));
        const [hit] = meshes
          .map((each) => ({ id: each.id, ...trace(each.mesh, from, way) }))
          .sort((a, b) => a.distance - b.distance);
        const cell = cellAfter(portals, id, from, way, hit.distance);
        const isRight = hit.distance === Infinity ? cell === null : hit.isFront && hit.id === cell;
        if (!isRight) faults.push({ id, cell, hit, at: from.map((at, i) => at + hit.distance * way[i]) });
      }
    }
    expect(faults).toEqual([]);
  });

  test("the walls of its rooms and shell meet edge to edge, but for the shell's top", () => {
    const mason = new Mason('plain');
    line(layout, () => mason);
    const { positions, indices } = mason.finish();
    const corners = Array.from(indices, (vertex) => positions.subarray(3 * vertex, 3 * vertex + 3).join());
    const edges = corners.map((corner, i) => [corner, corners[i % 3 === 2 ? i - 2 : i + 1]]);
    const known = new Set(edges.map((edge) => edge.join(' ')));
    const rims = layout.wings.map(({ box }) => Math.fround(box.max[1]));
    const open = edges.filter(([from, to]) => !known.has(`${to} ${from}`));
    expect(known.size).toBe(edges.length);
    expect(
      open.filter((edge) => !edge.every((corner) => rims.includes(Number(corner.split(',')[1])))),
    ).toEqual([]);
  });

  test('each point within its walls is in a cell or in a solid, and its fires and lamps are in their cells', () => {
    for (let sample = 0; sample < 600; sample++) {
      const point = pointIn(layout.wings[sample % layout.wings.length].box);
      if (graph.cellAt(point) === null)
        expect(plan.solids.some((solid) => boxContains(solid, ...point))).toBe(true);
    }
    for (const { position, cell } of [...plan.emitters, ...plan.lamps])
      expect(graph.cellAt(position)).toBe(cell);
    expect(new Set(plan.lamps.map(({ cell }) => cell)).size).toBe(plan.rooms.length);
  });

  test('each portal faces its first cell, and a shut door hides it from both sides', () => {
    for (const { cells, polygon, door } of portals) {
      const box = boxOver(polygon);
      const { normal } = graph.openings[graph.indexOf(cells[0])].find(
        (opening) => `${opening.polygon}` === `${polygon}`,
      ).plane;
      const beside = (point, metres) => point.map((at, axis) => at + metres * normal[axis]);
      expect([0.01, -0.01].map((metres) => graph.cellAt(beside(middleOf(box), metres)))).toEqual(cells);
      if (door === undefined) continue;
      const { mesh, hinge } = plan.doors.find((leaf) => leaf.name === door);
      for (const goal of [...polygon, pointIn(box)]) {
        for (const side of [-1, 1]) {
          const from = beside(pointIn(box), side);
          const hit = trace(
            mesh,
            from.map((at, axis) => at - hinge[axis]),
            towards(from, goal),
          );
          expect(hit.distance).toBeLessThan(Math.hypot(...goal.map((at, axis) => at - from[axis])));
        }
      }
    }
  });

  test('a walker gets from the yard to the floor of every room', () => {
    const [step, radius] = [0.15, 0.3];
    const [doorX, , doorZ] = layout.apertures[0].frame.origin;
    const places = [[0, 0, 0]];
    const [seen, reached] = [new Set(), new Set()];
    for (const [column, y, row] of places) {
      for (const [i, k] of [
        [column + 1, row],
        [column - 1, row],
        [column, row + 1],
        [column, row - 1],
      ]) {
        const [x, z] = [doorX + step * i, doorZ + 1.7 + step * k];
        const key = `${i},${Math.round(5 * y)},${k}`;
        const isOutdoors = !layout.wings.some(({ box }) => boxContains(box, x, 0, z));
        if (seen.has(key) || (isOutdoors && (Math.abs(i) > 1 || k > 0))) continue;
        const near = (by) =>
          plan.solids.filter(
            ({ min, max }) => x > min[0] - by && x < max[0] + by && z > min[2] - by && z < max[2] + by,
          );
        const floor = Math.max(
          isOutdoors ? 0 : -9,
          ...near(1e-6)
            .map((solid) => topOf(solid, x, z))
            .filter((top) => top < y + 0.25),
        );
        const isBlocked = near(radius).some(
          (solid) => topOf(solid, x, z) > floor + 0.4 && solid.min[1] < floor + 1.8,
        );
        if (isBlocked || floor < y - 0.25) continue;
        seen.add(key);
        places.push([i, floor, k]);
        reached.add(plan.rooms.find(({ box }) => box.min[1] === floor && boxContains(box, x, floor, z))?.id);
      }
    }
    expect(plan.rooms.map(({ id }) => id).filter((id) => !reached.has(id))).toEqual([]);
  });

  test('its closed shell has no hole, lies where the open one does, and has under a tenth of its triangles', () => {
    const closed = closedShell(name);
    const gaps = Array.from({ length: 200 }, () => {
      const from = outside();
      const goal = pointIn(grownBy(layout.wings[0].box, [-0.5, -2.5, -0.5]));
      const way = towards(from, goal);
      const [rough, fine] = [closed, plan.shell].map((mesh) => trace(mesh, from, way, true));
      expect(rough.distance).toBeLessThan(distanceBetween(from, goal));
      return cellAfter(portals, null, from, way, rough.distance + 0.3)
        ? 0
        : Math.abs(rough.distance - fine.distance);
    });
    expect(gaps.filter((gap) => gap > 0.3).length).toBeLessThan(20);
    expect(closed.indices.length).toBeLessThan(plan.shell.indices.length / 10);
  });
});

test('a wrong name is refused with the nearest', () => {
  expect(() => housePlan('cotage')).toThrow(KarstError);
  expect(() => closedShell('cotage')).toThrow(/cottage/);
});
