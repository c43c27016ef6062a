// The light that each vertex of a plan gets from the sky, its candles and its fire. The sun is left to shadow maps.
import { Box3, Vector3 } from 'three/webgpu';
import type { Vec3 } from '../../math/space.ts';
import type { DoorLeaf } from '../../world/houses/leaves.ts';
import { FINISHES, type HouseMesh } from '../../world/houses/mason.ts';
import type { HousePlan, HouseRoom } from '../../world/houses/plan.ts';

/** Writes the share of the open sky's light, and the strengths of candlelight and firelight. */
export type Lighting = (out: Vector3, position: Vector3, normal: Vector3, finish: number) => void;

/** Eyes adapt indoors, so an opening gives this many times the light that it should. */
const ADAPTATION = 4.5;
/** How bright another room looks through a doorway, where the open air is 1. */
const BORROWED = 0.12;
/** Indoors, the sky's share stays below this, which also tells the material what rain can reach. */
const BRIGHTEST_INDOORS = 0.9;
const STRENGTHS = { candle: 0.42, fire: 1.1 };
/** Metres along the normal at which to ask how near other things are. */
const PROBES = [0.15, 0.4, 0.8];
const PANE = FINISHES.indexOf('pane');

export const outdoors: Lighting = (out, _, normal, finish) => {
  if (finish === PANE) out.set(0.2, 0.1, 0.04);
  else out.set(normal.y < -0.3 ? 0.75 : 1, 0, 0);
};

const boxOf = ({ min, max }: { min: Vec3; max: Vec3 }): Box3 =>
  new Box3(new Vector3(...min), new Vector3(...max));

function openingsOf(
  { level }: HousePlan,
  room: HouseRoom,
): { middle: Vector3; axis: number; area: number; brightness: number }[] {
  return level.portals
    .filter(({ cells }) => cells.includes(room.id))
    .map(({ cells, polygon, door }) => {
      const box = new Box3().setFromPoints(polygon.map((point) => new Vector3(...point)));
      const size = box.getSize(new Vector3()).toArray();
      const isFromBelow = size[1] === 0 && cells[0] === room.id;
      // A door may be shut, so it counts for less than a window.
      const brightness = cells.includes(null) ? (door ? 0.35 : 1) : isFromBelow ? 0 : BORROWED;
      const area = size.reduce((product, side) => product * (side || 1), 1);
      return { middle: box.getCenter(new Vector3()), axis: size.indexOf(0), area, brightness };
    });
}

export function indoors(plan: HousePlan, room: HouseRoom): Lighting {
  const air = boxOf(room.box);
  const { x: width, y: height, z: depth } = air.getSize(new Vector3());
  const surface = 2 * (width * depth + height * (width + depth));
  const openings = openingsOf(plan, room);
  const lamps = plan.lamps
    .filter(({ cell }) => cell === room.id)
    .map(({ kind, position }) => ({
      at: new Vector3(...position),
      channel: kind === 'fire' ? 2 : 1,
      strength: STRENGTHS[kind],
    }));
  const furniture = plan.solids
    .filter(({ descends }) => !descends)
    .map(boxOf)
    .filter((box) => air.containsBox(box));

  const bounced = new Vector3(0.04, 0, 0);
  for (const { area, brightness } of openings) bounced.x += (1.5 * ADAPTATION * area * brightness) / surface;
  for (const { channel, strength } of lamps) bounced.setComponent(channel, (9 * strength) / surface);

  const [towards, probe] = [new Vector3(), new Vector3()];
  const opennessAt = (position: Vector3, normal: Vector3): number => {
    if (!air.containsPoint(probe.copy(position).addScaledVector(normal, 0.01))) return 0.9;
    const own = furniture.find((box) => box.containsPoint(probe));
    let openness = own ? Math.min(0.5 + 0.8 * (position.y - air.min.y), 1) : 1;
    for (const metres of PROBES) {
      const { x, y, z } = probe.copy(position).addScaledVector(normal, metres);
      let gap = Math.min(
        x - air.min.x,
        air.max.x - x,
        y - air.min.y,
        air.max.y - y,
        z - air.min.z,
        air.max.z - z,
      );
      for (const box of furniture) if (box !== own) gap = Math.min(gap, box.distanceToPoint(probe));
      openness *= 1 - 0.17 * Math.min(Math.max(1 - gap / metres, 0), 1);
    }
    return openness;
  };

  return (out, position, normal) => {
    out.copy(bounced);
    for (const { middle, axis, area, brightness } of openings) {
      const squared = towards.subVectors(middle, position).lengthSq();
      const seen = Math.abs(towards.normalize().getComponent(axis));
      const faced = Math.max(towards.dot(normal), 0);
      out.x +=
        (ADAPTATION * brightness * area * (0.15 + 0.85 * seen) * (0.1 + 0.9 * faced)) /
        (Math.PI * squared + area);
    }
    for (const { at, channel, strength } of lamps) {
      const squared = towards.subVectors(at, position).lengthSq();
      const faced = Math.max(towards.normalize().dot(normal), 0);
      out.setComponent(
        channel,
        out.getComponent(channel) + (strength * (0.12 + 0.88 * faced)) / (squared + 0.45),
      );
    }
    out.multiplyScalar(opennessAt(position, normal));
    out.x = Math.min(out.x, BRIGHTEST_INDOORS);
  };
}

/** A leaf moves, so each of its faces is lit evenly: as its room is beside the hinge, or by the sky. */
export function onLeaf(plan: HousePlan, { cells, hinge }: DoorLeaf): Lighting {
  const room = plan.rooms.find(({ id }) => id === cells[0]) as HouseRoom;
  const beside = boxOf(room.box)
    .expandByScalar(-0.6)
    .clampPoint(new Vector3(...hinge), new Vector3());
  const light = new Vector3();
  indoors(plan, room)(light, beside, new Vector3(0, 1, 0), 0);
  return (out, _, normal) => {
    if (cells[1] === null && normal.z > 0.5) out.set(BRIGHTEST_INDOORS, 0, 0);
    else out.copy(light);
  };
}

/** Four numbers for each vertex: its three lights, and its finish. */
export function bake({ positions, normals, finishes }: HouseMesh, lighting: Lighting): Float32Array {
  const baked = new Float32Array(4 * finishes.length);
  const [light, position, normal] = [new Vector3(), new Vector3(), new Vector3()];
  finishes.forEach((finish, vertex) => {
    lighting(light, position.fromArray(positions, 3 * vertex), normal.fromArray(normals, 3 * vertex), finish);
    light.toArray(baked, 4 * vertex);
    baked[4 * vertex + 3] = finish;
  });
  return baked;
}
