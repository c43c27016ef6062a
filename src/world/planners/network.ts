// Joins scattered nodes into trees rooted at hubs, by decisions that each look only a few cells away.
import { levelDistance, type Vec3 } from '../../math/space.ts';
import { cellOf, type PerCell, type Spot } from './cells.ts';

/** No link is longer than this many cells along X or Z. */
export const LINK_CELLS = 3;
const HUB_LINKS = 4;
/** A metre of climb counts as this many of distance when a node chooses its parent. */
const CLIMB_COST = 1.5;

export interface NetworkRules<Node extends Spot> {
  readonly spacing: number;
  readonly nodeAt: PerCell<Node | undefined>;
  /** The hub that a place's tree is rooted at. The hub's own cell must hold a node. */
  readonly hubNear: (position: Vec3) => Vec3;
  /** The chance that two close nodes are joined, besides the tree. */
  readonly loops: number;
}

export function isHubCell(hub: Vec3, x: number, z: number, spacing: number): boolean {
  return cellOf(hub[0], spacing) === x && cellOf(hub[2], spacing) === z;
}

/** The nodes that the node in cell (x, z) links to. */
export function linksFrom<Node extends Spot>(rules: NetworkRules<Node>, x: number, z: number): Node[] {
  const { spacing, nodeAt, hubNear, loops } = rules;
  const node = nodeAt(x, z);
  if (!node) return [];
  const { position } = node;
  const costOf = (other: Node): number =>
    levelDistance(position, other.position) + CLIMB_COST * Math.abs(position[1] - other.position[1]);
  const within = (cells: number): Node[] => {
    const found: { other: Node; cost: number }[] = [];
    for (let dz = -cells; dz <= cells; dz++) {
      for (let dx = -cells; dx <= cells; dx++) {
        const other = dx || dz ? nodeAt(x + dx, z + dz) : undefined;
        if (other) found.push({ other, cost: costOf(other) });
      }
    }
    return found.sort((a, b) => a.cost - b.cost).map(({ other }) => other);
  };

  const close = within(LINK_CELLS - 1);
  const hub = hubNear(position);
  if (isHubCell(hub, x, z, spacing)) return close.slice(0, HUB_LINKS);

  const isNearerHub = (other: Node): boolean =>
    levelDistance(other.position, hub) < levelDistance(position, hub);
  const parent = close.find(isNearerHub) ?? within(LINK_CELLS).find(isNearerHub) ?? close[0];
  const extras = close.filter(
    (other) =>
      other !== parent &&
      other.dice.hash > node.dice.hash &&
      levelDistance(position, other.position) < 1.6 * spacing &&
      node.dice.at(other.dice.hash).chance('loop', loops),
  );
  return parent ? [parent, ...extras] : [];
}
