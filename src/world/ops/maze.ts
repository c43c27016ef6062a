// Each node of a lattice steps one way towards the hub, which makes a spanning tree of local decisions.
import type { ListItem } from '../../field/list.ts';
import { number, setting } from '../../math/schema.ts';
import { AXES, type Axis, perAxis, type Vec3 } from '../../math/space.ts';
import { cellOf, cellSource } from '../planners/cells.ts';
import { isHubCell } from '../planners/network.ts';
import { block } from '../planners/primitives.ts';
import { defineOp } from './op.ts';
import { planned, REACH, withShape } from './shape.ts';

/** How much less likely a way is to go up or down than along. */
const VERTICAL_RARITY = 0.06;
const LANDING_CLEARANCE = 12;

export const maze = defineOp({
  role: 'shape',
  about:
    "Straight corridors on a lattice, in storeys from the layer's footing, all of which lead to the route down.",
  settings: {
    spacing: setting(number(6, 200), 11, 'Metres between corridors.'),
    storey: setting(number(6, 200), 12, 'Metres between floors.'),
    width: setting(number(1.5, 20), 4, 'The width of a corridor, in metres.'),
    height: setting(number(2.5, 20), 5, 'The height of a corridor, in metres.'),
    loops: setting(number(0, 1), 0.13, 'The chance of a corridor that the tree does not need.'),
  },
  apply(channels, { spacing, storey, width, height, loops }, workshop) {
    const { bottom, top, footing } = workshop.layer;
    const lowest = Math.min(Math.ceil((bottom + 1 - footing) / storey), 0);
    const highest = Math.max(Math.floor((top - height - footing) / storey), 0);
    const { dice } = workshop;
    const diceOf = ([x, y, z]: Vec3) => dice.at(x, z).at(y);

    /** Between two points of its floor, whose heights count from the footing. */
    const corridor = (id: number, from: Vec3, to: Vec3): ListItem => {
      const center = perAxis((axis) => (from[axis] + to[axis]) / 2 + (axis === 1 ? footing + height / 2 : 0));
      const extent = perAxis((axis) => (Math.abs(to[axis] - from[axis]) + (axis === 1 ? height : width)) / 2);
      return block.item(id, center, extent, 0.6);
    };
    const placeOf = ([x, y, z]: Vec3): Vec3 => [x * spacing, y * storey, z * spacing];

    const stepsTo = (node: Vec3, axis: Axis, direction: number): boolean => {
      const hub = workshop.yard.hubNear(placeOf(node));
      // Other storeys make for a node beside the hub, since the landing's own floor would plug a well there.
      const aside = node[1] === 0 ? 0 : Math.ceil(LANDING_CLEARANCE / spacing);
      const toHub = [cellOf(hub[0], spacing) + aside - node[0], -node[1], cellOf(hub[2], spacing) - node[2]];
      const weights = AXES.map((each) => (toHub[each] === 0 ? 0 : each === 1 ? VERTICAL_RARITY : 1));
      return Math.sign(toHub[axis]) === direction && diceOf(node).pick('step', weights) === axis;
    };

    /** The hub is not on the lattice, so two corridors join it to the nearest node. */
    const linkToHub = (x: number, z: number): ListItem[] => {
      const node: Vec3 = [x * spacing, 0, z * spacing];
      const hub = workshop.yard.hubNear(node);
      if (!isHubCell(hub, x, z, spacing)) return [];
      const corner: Vec3 = [hub[0], 0, node[2]];
      return [node, hub].map((end, index) => corridor(dice.at(index).hash, end, corner));
    };

    const plan = (x: number, z: number): ListItem[] => {
      const items = linkToHub(x, z);
      for (let y = lowest; y <= highest; y++) {
        const node: Vec3 = [x, y, z];
        for (const axis of y < highest ? AXES : ([0, 2] as const)) {
          const next = perAxis((each) => node[each] + (each === axis ? 1 : 0));
          const dice = diceOf(node).at(axis);
          const isLoop = dice.chance('loop', axis === 1 ? loops * VERTICAL_RARITY : loops);
          if (!isLoop && !stepsTo(node, axis, 1) && !stepsTo(next, axis, -1)) continue;
          items.push(corridor(dice.hash, placeOf(node), placeOf(next)));
        }
      }
      return items;
    };
    const source = cellSource({ spacing, overhang: (spacing + width) / 2 }, plan);
    return withShape(
      channels,
      planned(workshop.list('corridors', source, { reach: REACH, distance: block.distance })),
    );
  },
});
