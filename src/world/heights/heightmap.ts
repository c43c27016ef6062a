// A map of real land as a height op: its own surface within its edges, and generated land beyond them.
import * as z from 'zod/mini';
import { field } from '../../field/builders.ts';
import type { Field } from '../../field/field.ts';
import type { Raster } from '../../field/raster.ts';
import { BoundedRaster } from '../../field/raster-bounds.ts';
import { described, integer, number, object, pair, setting } from '../../math/schema.ts';
import { INNER_LIMIT, WORLD_LIMIT } from '../../math/space.ts';
import type { Workshop } from '../assembly/workshop.ts';
import { type Chart, defineHeightOp, type HeightChange, type HeightOp, type Heights } from './height-op.ts';
import { type GridSize, unpackSamples } from './packed-samples.ts';

export const MAX_MAP_SAMPLES = 8193 * 8193;
/** No sample is farther from zero than this, in metres. */
export const MAX_MAP_HEIGHT = 30_000;
export const MAP_SPACINGS = [0.001, 100_000] as const;
/** A cover's samples run from 0, for none, to this. */
export const COVER_LEVELS = 15;

const sizeSchema = pair(integer(1, MAX_MAP_SAMPLES)).check(
  z.refine(([columns, rows]) => columns * rows <= MAX_MAP_SAMPLES, {
    error: `a map holds at most ${MAX_MAP_SAMPLES} samples`,
  }),
);
const place = pair(number(-INNER_LIMIT, INNER_LIMIT));
const packed = (about: string) =>
  described(z.string({ error: 'it must be the text that `karst import` wrote' }), about);

const coverSchema = object({
  size: described(sizeSchema, 'Its columns and rows, which are spread over the map.'),
  forest: packed('Where trees close over the ground, packed.'),
  scree: packed('Where the ground is bare, packed.'),
  snow: packed('Where snow lies, packed.'),
});
export type PackedCover = z.output<typeof coverSchema>;

export function heightmapOp(
  stack: z.ZodMiniType<HeightOp[], readonly HeightOp[]>,
  run: (ops: readonly HeightOp[], heights: Heights, workshop: Workshop) => Required<HeightChange>,
) {
  return defineHeightOp({
    about:
      'Adds a smooth surface through the samples of a map, which gives way to other land beyond its edges. [`karst import`](import.md) writes it.',
    settings: {
      size: described(sizeSchema, 'Its columns, which run along X, and its rows, which run along Z.'),
      spacing: described(pair(number(...MAP_SPACINGS)), 'Metres between columns, and between rows.'),
      origin: setting(place, [0, 0], 'The X and Z of the first sample.'),
      start: described(
        z.optional(place),
        'Metres from there to where the spawn is looked for, if not in its middle.',
      ),
      base: setting(number(-MAX_MAP_HEIGHT, MAX_MAP_HEIGHT), 0, 'The height of a sample of 0, in metres.'),
      step: setting(number(0, 2 * MAX_MAP_HEIGHT), 1, 'The metres that each unit of a sample adds.'),
      blend: setting(number(0.01, 1_000_000), 2000, 'Metres beyond its edges over which it gives way.'),
      beyond: setting(stack, [], 'Height ops for the land that it gives way to.'),
      samples: packed('The samples, packed.'),
      cover: described(
        z.optional(coverSchema),
        'What a photograph shows. On the map, it overrules rock, snow and tree lines.',
      ),
    },
    apply(heights, settings, workshop) {
      const { size, spacing, origin, base, step, blend, cover } = settings;
      const extent = [0, 1].map((axis) => (size[axis] - 1) * spacing[axis]);
      const { share, offset } = marginOf(origin, extent, spacing, blend, workshop);
      const read = (name: string, packing: Packing): [Field, BoundedRaster] => {
        const raster = rasterOf(packing, `${workshop.path}.${name}`);
        return [workshop.raster(name, raster).warp(offset), raster];
      };
      const [surface, { range }] = read('samples', {
        text: settings.samples,
        size,
        spacing,
        origin,
        base,
        step,
      });
      const beyond = run(settings.beyond, heights, workshop.within('.beyond', 'beyond'));

      const [startX, startZ] = settings.start ?? extent.map((metres) => metres / 2);
      const shown = (packed: PackedCover, kind: 'forest' | 'scree' | 'snow'): Field =>
        read(`cover.${kind}`, {
          ...spreadOver(settings, packed.size),
          text: packed[kind],
          base: 0,
          step: 1 / COVER_LEVELS,
        })[0].clamp(0, 1);
      const chart: Chart = {
        area: {
          min: [origin[0], -Infinity, origin[1]],
          max: [origin[0] + extent[0], Infinity, origin[1] + extent[1]],
        },
        start: [origin[0] + startX, 0, origin[1] + startZ],
        cover: cover && {
          share,
          forest: shown(cover, 'forest'),
          scree: shown(cover, 'scree'),
          snow: shown(cover, 'snow'),
        },
      };
      return {
        rise: beyond.rise.mix(surface, share),
        relief: beyond.relief.mix(heights.relief, share),
        outline: beyond.outline.mix(heights.outline.add(surface), share),
        // Between samples, the surface overshoots them by less than a third of their range.
        maxDisplacement: Math.max(
          beyond.maxDisplacement,
          Math.max(-range[0], range[1]) + (range[1] - range[0]) / 3 + 1,
        ),
        charts: [...heights.charts, chart],
      };
    },
  });
}

/**
 * The map's share of the land, which is exactly 1 within its edges, and where it is read. Outside, it is folded back on
 * itself and bent, so that its ridges run on as ridges, where its last row alone would leave straight furrows.
 */
function marginOf(
  origin: Raster['origin'],
  extent: readonly number[],
  spacing: Raster['spacing'],
  blend: number,
  workshop: Workshop,
): { share: Field; offset: { x: Field; z: Field } } {
  const [across, along] = [field.x, field.z].map((coordinate, axis) => {
    const before = coordinate.sub(origin[axis]).neg().max(0);
    const after = coordinate.sub(Math.min(origin[axis] + extent[axis], WORLD_LIMIT)).max(0);
    const rounded = (metres: Field): Field => field.length(metres, field.constant(spacing[axis]));
    return { outside: before.add(after), fold: rounded(before).sub(rounded(after)).mul(2) };
  });
  const outside = field.length(across.outside, along.outside);
  const bend = (name: string): Field =>
    field
      .fbm2({ wavelength: blend / 2, octaves: 2, salt: workshop.salt(name) })
      .mul(outside.smoothstep(0, blend / 2).mul(blend / 4));
  return {
    share: outside.smoothstep(0, blend).neg().add(1),
    offset: { x: across.fold.add(bend('bend x')), z: along.fold.add(bend('bend z')) },
  };
}

type Layout = Omit<Raster, 'values'>;

/** A grid whose cells cover the same ground as those of the map, each of which has its sample in its middle. */
function spreadOver(map: Layout, size: GridSize): Layout {
  const [x, z] = [0, 1].map((axis) =>
    Math.max((map.spacing[axis] * map.size[axis]) / size[axis], MAP_SPACINGS[0]),
  );
  return {
    size,
    spacing: [x, z],
    origin: [map.origin[0] + (x - map.spacing[0]) / 2, map.origin[1] + (z - map.spacing[1]) / 2],
  };
}

interface Packing extends Layout {
  readonly text: string;
  readonly base: number;
  readonly step: number;
}

/** Checking a recipe and opening it each assemble it, so a map is kept for as long as something else holds it. */
const unpacked = new Set<WeakRef<BoundedRaster>>();
const packings = new WeakMap<BoundedRaster, { text: string; layout: string }>();

function rasterOf({ text, ...rest }: Packing, name: string): BoundedRaster {
  const layout = JSON.stringify(rest);
  for (const held of unpacked) {
    const raster = held.deref();
    const packing = raster && packings.get(raster);
    if (!packing) unpacked.delete(held);
    else if (packing.layout === layout && packing.text === text) return raster;
  }
  const raster = new BoundedRaster({ ...rest, values: unpackSamples(text, rest.size, rest, name) }, name);
  unpacked.add(new WeakRef(raster));
  packings.set(raster, { text, layout });
  return raster;
}
