// What is drawn over a map: mouths, houses, routes, the spawn and a scale bar.

import { advance, type Vec3 } from '../../math/space.ts';
import { turn } from '../../math/turns.ts';
import { lengthOf } from '../../math/vectors.ts';
import { LAYOUTS } from '../houses/layout.ts';
import { patchUnder } from '../houses/siting/patch.ts';
import type { Landmark, LandmarkKind } from '../places/landmarks.ts';
import { ROUTE_REACH } from '../planners/passages.ts';
import type { World } from '../world.ts';
import type { Color, MapCanvas, Pixel } from './canvas.ts';

const INK: Color = [20, 18, 22];
const PAPER: Color = [255, 255, 255];
const SPAWN: Color = [226, 44, 54];
const LANDING: Color = [255, 208, 48];
const ROOF: Color = [214, 104, 58];
const WAY_UP: Color = [56, 190, 110];
const WAY_DOWN: Color = [214, 92, 226];

/** Landmarks are searched for no farther than this, in metres, so a wider map has none. */
const SEARCH_LIMIT = 10_000;
/** A passage or landing belongs on a slice if its floor comes within this many metres of it. */
const NEAR_SLICE = 8;

export function markSpawn(canvas: MapCanvas, spawn: Vec3): void {
  markPoint(canvas, spawn, 4, SPAWN, PAPER);
}

export function markMouths(canvas: MapCanvas, world: World): void {
  for (const { position } of landmarksOn(canvas, world, 'mouth'))
    markPoint(canvas, position, 4, INK, LANDING);
}

/** Draws each house as its ridge, which stays visible however wide the map is. */
export function markHouses(canvas: MapCanvas, world: World): void {
  const radius = searchRadius(canvas);
  const houses = radius > SEARCH_LIMIT ? [] : world.houses({ near: canvas.center, radius });
  for (const [color, rim] of [
    [INK, 0.8],
    [ROOF, 0],
  ] as const) {
    for (const house of houses) {
      for (const { box } of LAYOUTS[house.plan].wings) {
        const { center, heading, half } = patchUnder(house, box);
        const along = half[0] > half[1] ? heading : turn(heading, [0, 1]);
        const ends = [-1, 1].map((end) =>
          canvas.pixelOf(advance(center, along, end * Math.abs(half[0] - half[1]))),
        );
        canvas.stroke(ends, Math.max(Math.min(...half) / canvas.metresPerPixel, 0.8) + rim, color);
      }
    }
  }
}

/** Marks the passages and landings that come near the height `y`. */
export function markRoutes(canvas: MapCanvas, world: World, y: number): void {
  for (const { path = [] } of landmarksOn(canvas, world, 'passage')) {
    if (path[0][1] < y - NEAR_SLICE || path[path.length - 1][1] > y + NEAR_SLICE) continue;
    const pixels = path.map((point) => canvas.pixelOf(point));
    const firstBelow = path.findIndex((point) => point[1] < y);
    const cut = firstBelow < 0 ? path.length : firstBelow;
    canvas.stroke(pixels, 2, INK);
    if (cut < path.length) canvas.stroke(pixels.slice(cut), 1.2, WAY_DOWN);
    if (cut > 0) canvas.stroke(pixels.slice(0, cut + 1), 1.2, WAY_UP);
  }
  for (const { position } of landmarksOn(canvas, world, 'landing')) {
    if (Math.abs(position[1] - y) <= NEAR_SLICE) markPoint(canvas, position, 7, LANDING, INK);
  }
}

/** A passage is listed where it starts, and may run onto the map from beyond its corner. */
function searchRadius({ width, height, metresPerPixel }: MapCanvas): number {
  return (lengthOf(width, height) * metresPerPixel) / 2 + 2 * ROUTE_REACH;
}

function landmarksOn(canvas: MapCanvas, world: World, kind: LandmarkKind): Landmark[] {
  const radius = searchRadius(canvas);
  return radius > SEARCH_LIMIT ? [] : world.landmarks({ kind, near: canvas.center, radius });
}

function markPoint(canvas: MapCanvas, position: Vec3, radius: number, color: Color, rim: Color): void {
  const pixel = canvas.pixelOf(position);
  canvas.stroke([pixel], radius + 1.8, rim);
  canvas.stroke([pixel], radius, color);
}

/** All that a scale's label needs. Each word is a stroke, and each pair of digits a point: right, then down. */
const GLYPHS: Readonly<Record<string, string>> = {
  0: '10 30 42 46 38 18 06 02 10',
  1: '12 30 38',
  2: '01 10 30 41 43 08 48',
  5: '40 00 03 33 44 47 38 18 07',
  k: '00 08|43 06|25 48',
  m: '08 03|04 13 23 34 38|34 43 53 64 68',
};
const GLYPH_SCALE = 1.4;
const GLYPH_PITCH = 6.5;
const MARGIN = 16;
/** On a map with a shorter side than this, in pixels, the scale bar would hide too much. */
const LEAST_SIDE = 128;

/** Draws a bar of a round length in the bottom left corner. */
export function markScale(canvas: MapCanvas): void {
  const { width, height, metresPerPixel } = canvas;
  const metres = roundLengthWithin((width * metresPerPixel) / 4);
  if (Math.min(width, height) < LEAST_SIDE || metres === undefined) return;

  const [right, base] = [MARGIN + metres / metresPerPixel, height - MARGIN];
  const bar: Pixel[] = [
    [MARGIN, base - 5],
    [MARGIN, base],
    [right, base],
    [right, base - 5],
  ];
  const label = metres < 1000 ? `${metres} m` : `${metres / 1000} km`;
  const strokes = [bar, ...lettering(label, [MARGIN + 7, base - 19])];
  for (const points of strokes) canvas.stroke(points, 2.4, INK);
  for (const points of strokes) canvas.stroke(points, 0.9, PAPER);
}

/** The greatest of 1, 2, 5, 10, 20… that is at most `limit`. */
function roundLengthWithin(limit: number): number | undefined {
  let decade = 1;
  while (10 * decade <= limit) decade *= 10;
  return [5 * decade, 2 * decade, decade].find((length) => length <= limit);
}

function lettering(text: string, [left, top]: Pixel): Pixel[][] {
  return [...text].flatMap((letter, place) =>
    (GLYPHS[letter]?.split('|') ?? []).map((stroke) =>
      stroke
        .split(' ')
        .map(
          ([x, y]): Pixel => [
            left + (place * GLYPH_PITCH + Number(x)) * GLYPH_SCALE,
            top + Number(y) * GLYPH_SCALE,
          ],
        ),
    ),
  );
}
