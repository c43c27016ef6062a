// Places where a camera may be, and ways for it to look, drawn from a seed.
import { housePlan, pointOfHouse } from 'karst';
import { MathUtils } from 'three/webgpu';

const between = (low, high) => MathUtils.lerp(low, high, MathUtils.seededRandom());
const pointIn = ({ min, max }, margin = 0) =>
  min.map((low, axis) => between(low - margin, max[axis] + margin));
const anyWay = () => [between(-1, 1), between(-0.6, 0.6), between(-1, 1)];
const pick = (list) => list[Math.floor(between(0, list.length))];

/** Metres from the eye to the corners of the near plane, within which a wall would be cut away. */
const CLEARANCE = 0.16;

function draw(count, propose) {
  const poses = [];
  while (poses.length < count) poses.push(...[propose()].filter(Boolean));
  return poses;
}

/** Poses in a house's rooms, around it, and in the very planes of its doors and windows. */
export function posesAbout(world, house, countOfEach, seed) {
  MathUtils.seededRandom(seed);
  const { rooms, solids, level } = housePlan(house.plan);
  const isClear = (point) =>
    world.density(...pointOfHouse(house, point)) > 2 * CLEARANCE &&
    solids.every(({ min, max }) =>
      point.some((at, axis) => at < min[axis] - CLEARANCE || at > max[axis] + CLEARANCE),
    );
  const poseAt = (kind, point, way = anyWay()) =>
    isClear(point) && { kind, from: pointOfHouse(house, point), way };

  const indoors = draw(countOfEach, () => poseAt('indoors', pointIn(pick(rooms).box, -CLEARANCE)));
  const around = draw(countOfEach, () => {
    const pose = poseAt('around', [between(-12, 12), between(0.5, 6), between(-12, 12)]);
    const target = pointIn(house.bounds, -1.5);
    return pose && { ...pose, way: target.map((at, axis) => at - pose.from[axis]) };
  });
  const inPortals = draw(countOfEach, () => {
    const { polygon } = pick(level.portals);
    const share = between(0.35, 0.65);
    return poseAt(
      'in a portal',
      polygon[0].map((at, axis) => MathUtils.lerp(at, polygon[2][axis], share)),
    );
  });
  return [...indoors, ...around, ...inPortals];
}

/** Poses in the air within some metres of a point. */
export function posesNear(world, kind, point, metres, count, seed) {
  MathUtils.seededRandom(seed);
  return draw(count, () => {
    const from = pointIn({ min: point, max: point }, metres);
    return world.density(...from) > 0.5 && { kind, from, way: anyWay() };
  });
}
