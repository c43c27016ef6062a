// Draws one sheet of the map, and finds what is marked on it.
import { drawMap, type House, housePlan, pointOfHouse, type Vec3, type World, type WorldMap } from 'karst';
import type { Cut } from './levels.ts';
import { type Sight, sightsAround } from './sights.ts';

/** A square of the world. */
export interface Frame {
  readonly center: Vec3;
  /** Metres along a side. */
  readonly span: number;
  readonly cut: Cut;
}

export interface Sheet extends Frame, Pick<WorldMap, 'data' | 'width'> {
  readonly pins: readonly Sight[];
  /** The corners of every room of every house. */
  readonly roofs: readonly Vec3[][];
}

/** Metres along the widest sheets that have pins and roofs. On a wider one they would be a crowd, or specks. */
const WIDEST = { pins: 9000, roofs: 4000 };

/** `width` is in pixels. A draft has no marks, since finding them is most of its cost. */
export function drawSheet(world: World, frame: Frame, width: number, isDraft: boolean): Sheet {
  const { center, span, cut } = frame;
  const { data } = drawMap(world, { center, span, slice: cut, width, marks: false });
  const radius = span * Math.SQRT1_2;
  const sights = !isDraft && span <= WIDEST.pins ? sightsAround(world, center, radius, cut) : [];
  const houses =
    !isDraft && span <= WIDEST.roofs && cut === undefined ? world.houses({ near: center, radius }) : [];
  const pins = sights.filter(({ kind }) => kind !== 'house' && kind !== 'room' && kind !== 'landing');
  return { ...frame, data, width, pins, roofs: houses.flatMap(roofsOf) };
}

function roofsOf(house: House): Vec3[][] {
  return housePlan(house.plan).rooms.map(({ box: { min, max } }) => {
    const corners: Vec3[] = [min, [max[0], 0, min[2]], max, [min[0], 0, max[2]]];
    return corners.map((corner) => pointOfHouse(house, corner));
  });
}
