// Builds routes into the rock. Their banks are filled first and their hollows carved last, over whatever the
// strata hold, which is what makes every route walkable and dry.
import { field, type ListOptions } from '../../field/builders.ts';
import type { Field } from '../../field/field.ts';
import type { ListItem } from '../../field/list.ts';
import { clamp, lerp, levelDistance, type Vec3 } from '../../math/space.ts';
import type { Workshop } from '../assembly/workshop.ts';
import type { Channels, Shape } from '../ops/op.ts';
import { carved, filled, LUMPS, planned, REACH } from '../ops/shape.ts';
import { cached, crowdedCellSource } from '../planners/cells.ts';
import { LANDING } from '../planners/passages.ts';
import { gallery, galleryHeight } from '../planners/primitives.ts';
import { ROUTES_CACHED_A_SIDE, type Route, type Routes } from '../planners/routes.ts';
import type { PlacedStratum } from './layout.ts';

const PASSAGE_RADIUS = 2.6;
const MOUTH_RADIUS = 3.8;
/** The most that walls swell, in metres. They never swell inwards. */
const SWELL = 2;
/** Metres of rock that keep a stratum's water out of a passage. */
const DYKE = 2.5;
/** A bank's top lies this far above the floor, so that the hollow's floor is the one that counts. */
const KERB = 0.3;
/** A mouth narrows to a passage over this many strides. For the first few, the hillside itself is the floor. */
const FLARE = { strides: 9, withoutBank: 2 };

/** A stretch of route. */
interface Stretch {
  readonly from: Vec3;
  readonly to: Vec3;
  readonly radius: number;
  readonly bank?: { readonly radius: number; readonly lip: number };
}

/** A little narrower than the floor above it, so that the hollow takes off its whole top and leaves no kerb. */
function causeway(radius: number): Stretch['bank'] {
  return { radius: 0.8 * radius, lip: KERB };
}

function stretchesOf({ landings, passages }: Route, strata: readonly PlacedStratum[]): Stretch[] {
  return landings.flatMap((landing, index): Stretch[] => {
    const radius = Math.min((strata[index].headroom - SWELL) / galleryHeight(1), LANDING.radius);
    const path = passages[index] ?? [];
    const above = strata[index - 1] as PlacedStratum | undefined;
    const strides = path.slice(1).flatMap((to, stride): Stretch[] => {
      const from = path[stride];
      if (levelDistance(from, to) === 0) return [];
      return [above ? innerStride(from, to, above) : entranceStride(from, to, stride)];
    });
    return [...strides, { from: landing, to: landing, radius, bank: causeway(radius) }];
  });
}

function innerStride(from: Vec3, to: Vec3, { water = -Infinity, layer }: PlacedStratum): Stretch {
  const isFlooded = to[1] < water + 1 && from[1] > layer.bottom - 4 * PASSAGE_RADIUS;
  const bank = isFlooded
    ? { radius: galleryHeight(PASSAGE_RADIUS) + SWELL + DYKE, lip: water + 1 - to[1] + KERB }
    : causeway(PASSAGE_RADIUS);
  return { from, to, radius: PASSAGE_RADIUS, bank };
}

function entranceStride(from: Vec3, to: Vec3, stride: number): Stretch {
  const radius = lerp(MOUTH_RADIUS, PASSAGE_RADIUS, clamp(stride / FLARE.strides, 0, 1));
  return { from, to, radius, bank: stride < FLARE.withoutBank ? undefined : causeway(radius) };
}

export interface Walkways {
  readonly banks: Shape;
  readonly hollows: Shape;
}

export function walkwaysOf(routes: Routes, strata: readonly PlacedStratum[], workshop: Workshop): Walkways {
  const stretchesAt = cached((x, z) => {
    const route = routes.at(x, z);
    return route ? stretchesOf(route, strata) : [];
  }, 2);
  const list = (
    name: string,
    itemOf: (stretch: Stretch, id: number) => ListItem | [],
    distance: ListOptions['distance'],
  ): Shape => {
    // Neither list blends, so the order of its items does not matter, and ids need not differ between cells.
    const source = crowdedCellSource(
      { spacing: routes.spacing, overhang: 0 },
      (x, z) => stretchesAt(x, z).flatMap(itemOf),
      ROUTES_CACHED_A_SIDE,
    );
    return planned(workshop.list(name, source, { reach: REACH, distance }));
  };

  const bulges = field.fbm3({ wavelength: 9, stretch: 0.7, octaves: 1, salt: workshop.salt('bulges') });
  const swell: Field = bulges
    .mul(1.7)
    .add(LUMPS.mul(0.9))
    .clamp(-1, 1)
    .add(1)
    .mul(SWELL / 2);
  const bumps = field.fbm2({ wavelength: 7, octaves: 2, salt: workshop.salt('floor') }).mul(0.22);
  return {
    banks: list(
      'banks',
      ({ from, to, bank }, id) => (bank ? gallery.item(id, from, to, bank.radius, SWELL, bank.lip) : []),
      (item) => gallery.bank(item, swell),
    ),
    hollows: list(
      'hollows',
      ({ from, to, radius }, id) => gallery.item(id, from, to, radius, SWELL),
      (item) => gallery.hollow(item, swell, bumps),
    ),
  };
}

export function withWalkways(channels: Channels, { banks, hollows }: Walkways): Channels {
  const banked = { ...channels, ...filled(channels, banks, 0.6) };
  return { ...banked, ...carved(banked, hollows, 0.3) };
}
