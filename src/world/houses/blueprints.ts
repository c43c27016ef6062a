// The plans as an architect would give them. The origin is the middle of the plot, and the front faces +Z.
import type { Range } from '../../math/schema.ts';
import type { Side } from './frame.ts';

/** The kinds of house that hamlets build. */
export const HOUSE_PLANS = ['cottage', 'cabin', 'longhouse', 'farmhouse', 'townhouse', 'inn'] as const;
/** One of `HOUSE_PLANS`. */
export type PlanName = (typeof HOUSE_PLANS)[number];

export type Walling = 'framed' | 'plaster' | 'stone' | 'boards';
export type Use = 'kitchen' | 'parlour' | 'bedroom' | 'store' | 'landing' | 'cabin' | 'cellar';

/** A block under one roof, to the outer faces of its walls. Wings touch, and do not overlap. */
export interface WingPrint {
  readonly x: Range;
  readonly z: Range;
  /** One for each storey. */
  readonly walls: readonly Walling[];
  readonly ridge: 'x' | 'z';
  /** On a ridge along X: the places of dormers in the front slope, from the wing's middle. */
  readonly dormers?: readonly number[];
}

/** Places along each wall of a room: the plan's X on the front and back, and its Z on the others. */
export type Places = Partial<Record<Side, readonly number[]>>;

/** Above ground, rooms fill their wings, and walls are taken out of them. A cellar is given by its air. */
export interface RoomPrint {
  readonly id: string;
  readonly use: Use;
  /** 0 by default. A cellar's is -1. */
  readonly storey?: number;
  readonly x: Range;
  readonly z: Range;
  /** Doors open into the room that lists them. */
  readonly doors?: Places;
  readonly windows?: Places;
  /** Against gable walls only, where the chimney stands outside. */
  readonly hearths?: Places;
  /** The stairs that come down into this room: the middle of their top edge, and the way that they descend. */
  readonly stairs?: readonly [x: number, z: number, down: Side];
}

export interface Blueprint {
  readonly roof: 'tiles' | 'thatch';
  readonly isFenced?: boolean;
  readonly wings: readonly WingPrint[];
  /** The first has the front door. */
  readonly rooms: readonly RoomPrint[];
}

/** It must lie 1.1 m inside the outer walls, so that they hide the rim of its pit. */
const cellar = (x: Range, z: Range, stairs: RoomPrint['stairs']): RoomPrint => ({
  id: 'cellar',
  use: 'cellar',
  storey: -1,
  x,
  z,
  stairs,
});

export const BLUEPRINTS = {
  cottage: {
    isFenced: true,
    roof: 'thatch',
    wings: [{ x: [-4.8, 4.8], z: [-3.2, 3.2], walls: ['plaster'], ridge: 'x' }],
    rooms: [
      {
        id: 'kitchen',
        use: 'kitchen',
        x: [-4.8, 1.5],
        z: [-3.2, 3.2],
        doors: { front: [-0.2] },
        windows: { front: [-2.8], back: [-2.8] },
        hearths: { left: [0] },
      },
      {
        id: 'bedroom',
        use: 'bedroom',
        x: [1.5, 4.8],
        z: [-3.2, 3.2],
        doors: { left: [2] },
        windows: { front: [2.9], right: [0] },
      },
      cellar([-3.5, 1.4], [-2.1, 2.1], [0.9, 1.2, 'back']),
    ],
  },
  cabin: {
    roof: 'tiles',
    wings: [{ x: [-3.7, 3.7], z: [-3.1, 3.1], walls: ['boards'], ridge: 'x' }],
    rooms: [
      {
        id: 'living room',
        use: 'cabin',
        x: [-3.7, 3.7],
        z: [-3.1, 3.1],
        doors: { front: [-1.3] },
        windows: { front: [1.4], left: [0], back: [1.4] },
        hearths: { right: [0] },
      },
      cellar([-2.6, 2.4], [-2, 2], [0.7, -1.55, 'left']),
    ],
  },
  longhouse: {
    roof: 'thatch',
    wings: [{ x: [-7.2, 7.2], z: [-3.2, 3.2], walls: ['stone'], ridge: 'x' }],
    rooms: [
      {
        id: 'kitchen',
        use: 'kitchen',
        x: [0.2, 7.2],
        z: [-3.2, 3.2],
        doors: { front: [2] },
        windows: { front: [4.9], back: [2, 4.9] },
        hearths: { right: [0] },
      },
      {
        id: 'store',
        use: 'store',
        x: [-3.6, 0.2],
        z: [-3.2, 3.2],
        doors: { right: [2] },
        windows: { front: [-1.6], back: [-1.6] },
      },
      {
        id: 'bedroom',
        use: 'bedroom',
        x: [-7.2, -3.6],
        z: [-3.2, 3.2],
        doors: { right: [2] },
        windows: { front: [-5.2], left: [0] },
      },
      cellar([-3.5, 2.5], [-2.1, 2.1], [-3, 1.2, 'back']),
    ],
  },
  farmhouse: {
    isFenced: true,
    roof: 'tiles',
    wings: [
      { x: [-5.6, 5.6], z: [-5, 1.4], walls: ['framed'], ridge: 'x', dormers: [-2.4] },
      { x: [0.8, 5.6], z: [1.4, 5], walls: ['framed'], ridge: 'z' },
    ],
    rooms: [
      {
        id: 'kitchen',
        use: 'kitchen',
        x: [-5.6, 0.8],
        z: [-5, 1.4],
        doors: { front: [-0.9] },
        windows: { front: [-3.5], back: [-3.5, -0.9] },
        hearths: { left: [-1.8] },
      },
      {
        id: 'parlour',
        use: 'parlour',
        x: [0.8, 5.6],
        z: [-5, 1.4],
        doors: { left: [0.2] },
        windows: { back: [3.2], right: [-1.8] },
      },
      {
        id: 'bedroom',
        use: 'bedroom',
        x: [0.8, 5.6],
        z: [1.4, 5],
        doors: { back: [2] },
        windows: { front: [3.2], right: [3.2] },
      },
      cellar([-1.5, 4.3], [-3.9, 0.3], [1.4, -0.6, 'back']),
    ],
  },
  townhouse: {
    roof: 'tiles',
    wings: [{ x: [-3.5, 3.5], z: [-4.7, 4.7], walls: ['stone', 'framed'], ridge: 'z' }],
    rooms: [
      {
        id: 'hall',
        use: 'store',
        x: [-3.5, 3.5],
        z: [0.6, 4.7],
        doors: { front: [-1.5] },
        windows: { front: [1.4], left: [2.9] },
        stairs: [2.2, 1.2, 'left'],
      },
      {
        id: 'kitchen',
        use: 'kitchen',
        x: [-3.5, 3.5],
        z: [-4.7, 0.6],
        doors: { front: [-2.3] },
        windows: { left: [-2.4], right: [-2.4] },
        hearths: { back: [0] },
      },
      {
        id: 'landing',
        use: 'landing',
        storey: 1,
        x: [-3.5, 3.5],
        z: [0.6, 4.7],
        windows: { front: [-1.5, 1.4], left: [2.9] },
      },
      {
        id: 'bedroom',
        use: 'bedroom',
        storey: 1,
        x: [-3.5, 3.5],
        z: [-4.7, 0.6],
        doors: { front: [-2.3] },
        windows: { left: [-2.4], right: [-2.4] },
      },
      cellar([-2.4, 2.4], [-3.4, 0.5], [-1, 0, 'right']),
    ],
  },
  inn: {
    roof: 'tiles',
    wings: [
      { x: [-7.2, 3.4], z: [-3.6, 3.6], walls: ['framed', 'framed'], ridge: 'x', dormers: [-1.7, 1.7] },
      { x: [3.4, 7.2], z: [-3, 2], walls: ['stone'], ridge: 'x' },
    ],
    rooms: [
      {
        id: 'taproom',
        use: 'kitchen',
        x: [-7.2, -0.4],
        z: [-3.6, 3.6],
        doors: { front: [-2.2] },
        windows: { front: [-5], back: [-5, -2.2] },
        hearths: { left: [0] },
      },
      {
        id: 'hall',
        use: 'store',
        x: [-0.4, 3.4],
        z: [-3.6, 3.6],
        doors: { left: [2.2] },
        windows: { front: [1.4] },
        stairs: [0.2, -2.3, 'front'],
      },
      {
        id: 'scullery',
        use: 'store',
        x: [3.4, 7.2],
        z: [-3, 2],
        doors: { left: [0.8] },
        windows: { front: [5.3], right: [-0.5] },
      },
      {
        id: 'landing',
        use: 'landing',
        storey: 1,
        x: [-0.4, 3.4],
        z: [-3.6, 3.6],
        windows: { front: [1.4], back: [1.4] },
      },
      {
        id: 'bedroom',
        use: 'bedroom',
        storey: 1,
        x: [-7.2, -0.4],
        z: [-3.6, 3.6],
        doors: { right: [2.2] },
        windows: { front: [-5, -2.2], back: [-5, -2.2] },
      },
      cellar([-6, -0.5], [-2.5, 2.5], [-1, 0.9, 'back']),
    ],
  },
} as const satisfies Record<PlanName, Blueprint>;
