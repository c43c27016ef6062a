// Ops that put at most one feature in each cell of a grid.
import type { ListOptions } from '../../field/builders.ts';
import type { Field } from '../../field/field.ts';
import type { ListItem } from '../../field/list.ts';
import { number, setting } from '../../math/schema.ts';
import type { Workshop } from '../assembly/workshop.ts';
import { cellSource, type Spot, spots } from '../planners/cells.ts';
import { REACH } from './shape.ts';

export function scatterSettings(spacing: number, chance: number) {
  return {
    spacing: setting(number(8, 5000), spacing, 'Metres between the cells that may each hold one.'),
    chance: setting(number(0, 1), chance, 'The share of cells that do.'),
  };
}

export interface Scatter extends Omit<ListOptions, 'table' | 'reach'> {
  readonly reach?: number;
  readonly spacing: number;
  readonly chance: number;
  /** The farthest that a feature extends from its spot, in metres along X or Z. */
  readonly size: number;
  plan(spot: Spot): readonly ListItem[];
}

/** The work for one place grows as the square of this, and past it features only merge into one mass. */
const MOST_CELLS_A_FEATURE = 3;

export function checkFits(size: number, spacing: number, workshop: Workshop): void {
  if (size <= MOST_CELLS_A_FEATURE * spacing) return;
  const least = Math.ceil(size / MOST_CELLS_A_FEATURE);
  workshop.refuse(`has spacing ${spacing}; for features of its size it must be at least ${least}`);
}

/** The distance to the features of every cell. */
export function scattered({ spacing, chance, size, plan, ...list }: Scatter, workshop: Workshop): Field {
  checkFits(size, spacing, workshop);
  const spotAt = spots(workshop.dice, spacing, chance);
  const source = cellSource({ spacing, overhang: size }, (x, z) => {
    const spot = spotAt(x, z);
    return spot ? plan(spot) : [];
  });
  return workshop.list('features', source, { reach: REACH, ...list });
}
