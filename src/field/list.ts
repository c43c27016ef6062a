// Lists: the primitives that planners and edits supply at run time.
import { checkPoint, isVector } from '../math/check.ts';
import { KarstError, show } from '../math/error.ts';
import type { Box, Vec3 } from '../math/space.ts';

/** One shape of a list. */
export interface ListItem {
  /** Items fold in rising order of id, so no two in a list may share one. */
  readonly id: number;
  /** In world metres. */
  readonly center: Vec3;
  /** How far the shape may reach from its centre along each axis. What lies beyond is cropped. */
  readonly extent: Vec3;
  /** What the list's distance reads through `item.value`. Those left out are 0. */
  readonly values?: readonly number[];
}

/** A list too long to write down. */
export interface ListSource {
  /** Every item whose extent touches `box`, in any order. Others may come too. */
  near(box: Box): readonly ListItem[];
  /** The widest box, in metres along X or Z, that is worth asking about, besides the list's reach. Wider work is split. */
  readonly maxSpan?: number;
}

/** The items that a `field.list` reads. */
export type List = readonly ListItem[] | ListSource;

/** No extent or value of an item may be greater in size than this. */
export const ITEM_LIMIT = 1e6;

const isItemNumber = (value: number): boolean => typeof value === 'number' && Math.abs(value) <= ITEM_LIMIT;

const isHalfWidth = (value: number): boolean => isItemNumber(value) && value >= 0;

export function checkItem(item: ListItem, table: string): void {
  const refuse = (key: keyof ListItem, allowed: string): never => {
    throw new KarstError(
      `an item of table ${show(table)} has ${key} ${show(item?.[key])}; it must be ${allowed}`,
    );
  };
  if (!Number.isFinite(item?.id)) refuse('id', 'a finite number');
  checkPoint(item.center, "an item's center");
  if (!isVector(item.extent, isHalfWidth)) {
    refuse('extent', `three numbers from 0 to ${ITEM_LIMIT}`);
  }
  if (item.values !== undefined && !item.values.every?.(isItemNumber))
    refuse('values', `numbers within ±${ITEM_LIMIT}`);
}

export function touches({ center, extent }: ListItem, { min, max }: Box): boolean {
  for (let axis = 0; axis < 3; axis++) {
    if (center[axis] + extent[axis] < min[axis] || center[axis] - extent[axis] > max[axis]) return false;
  }
  return true;
}

/** The items that touch `box`, in the order in which they fold. */
export function itemsNear(list: List, box: Box, table: string): ListItem[] {
  const offered = 'near' in list ? list.near(box) : list;
  if (offered !== list) for (const item of offered) checkItem(item, table);
  return offered.filter((item) => touches(item, box)).sort((a, b) => a.id - b.id);
}
