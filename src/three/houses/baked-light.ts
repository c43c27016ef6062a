// The light that each vertex of a plan gets from the sky, its candles and its fire. The sun is left to shadow maps.
import { Box3, Vector3 } from 'three/webgpu';
import type { Vec3 } from '../../math/space.ts';
import type { DoorLeaf } from '../../world/houses/craft/leaves.ts';
import { FINISHES, type HouseMesh } from '../../world/houses/craft/mason.ts';
import { CELLAR_FLOOR } from '../../world/houses/layout.ts';
import type { HousePlan, HouseRoom } from '../../world/houses/plan.ts';
import { BRIGHTEST_INDOORS, skyIn, surfaceOf } from '../../world/houses/room-light.ts';

/** Writes the share of the open sky's light, and the strengths of candlelight and firelight. */
export type Lighting = (out: Vector3, position: Vector3, normal: Vector3, finish: number) => void;

const STRENGTHS = { candle: 0.42, fire: 1.1 };
/** Metres along the normal at which to ask how near other things are. */
const PROBES = [0.15, 0.4, 0.8];
const PANE = FINISHES.indexOf('pane');

export const outdoors: Lighting = (out, position, normal, finish) => {
  const isUnderside = normal.y < -0.3;
  if (finish === PANE) out.set(0.2, 0.1, 0.04);
  else if (isUnderside && position.y < CELLAR_FLOOR) out.set(0.02, 0, 0);
  else out.set(isUnderside ? 0.75 : 1, 0, 0);
};

const boxOf = ({ min, max }: { min: Vec3; max: Vec3 }): Box3 =>
  new Box3(new Vector3(...min), new Vector3(...max));

export function indoors(plan: HousePlan, room: Pick<HouseRoom, 'id' | 'box'>): Lighting {
  const air = boxOf(room.box);
  const skyOn = skyIn(plan.level, room);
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

  const bounced = new Vector3();
  for (const { channel, strength } of lamps) bounced.setComponent(channel, (9 * strength) / surfaceOf(room));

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
    out.copy(bounced).setX(skyOn([position.x, position.y, position.z], [normal.x, normal.y, normal.z]));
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
  // three.js's `fromArray` and `toArray` meet every kind of array, and are slow for it.
  for (let vertex = 0, at = 0; vertex < finishes.length; vertex++, at += 3) {
    position.set(positions[at], positions[at + 1], positions[at + 2]);
    normal.set(normals[at], normals[at + 1], normals[at + 2]);
    lighting(light, position, normal, finishes[vertex]);
    baked[4 * vertex] = light.x;
    baked[4 * vertex + 1] = light.y;
    baked[4 * vertex + 2] = light.z;
    baked[4 * vertex + 3] = finishes[vertex];
  }
  return baked;
}
