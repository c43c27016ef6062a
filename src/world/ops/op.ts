// A density op reads the channels that earlier ops left, and returns those that it changes.
import type { Field } from '../../field/field.ts';
import type { Described, OpData, Settings, SettingsOf } from '../assembly/stack.ts';
import type { Workshop } from '../assembly/workshop.ts';
import type { Heights } from '../heights/height-op.ts';
import type { Material } from '../materials.ts';
import type { Rooms } from '../planners/rooms.ts';

/** A density op, as a recipe holds it. */
export interface Op extends OpData {
  /** Never set. It keeps the two families of op apart for the type checker. */
  readonly family?: 'density';
}

/** A signed distance, negative inside. */
export interface Shape {
  readonly distance: Field;
  /** The distance stops growing at this many metres, because planners list only what is that near. */
  readonly reach: number;
}

/** A material that covers whatever was painted before it, by a share from 0 to 1. */
export interface Coat {
  readonly material: Material;
  readonly share: Field;
}

/** The same coats, applied only by `share`. */
export function limited(coats: readonly Coat[], share: Field): Coat[] {
  return coats.map((coat) => ({ ...coat, share: coat.share.mul(share) }));
}

export interface Terrain extends Heights {
  /** The height is never farther than this from the layer's datum. */
  readonly maxDisplacement: number;
}

export interface Channels {
  readonly density: Field;
  /** The shapes that are waiting to be carved or filled. */
  readonly shape?: Shape;
  readonly coats: readonly Coat[];
  /** What carving lays bare, if that is not what the coats already give. */
  readonly lining?: Material;
  /** The density as it was before the wall details now being applied. */
  readonly wall?: Field;
  /** From 0 to 1: where wall details apply, if not everywhere. */
  readonly focus?: Field;
  readonly terrain?: Terrain;
  readonly rooms?: Rooms;
}

type Role = 'source' | 'shape' | 'combiner' | 'wall detail' | 'disturbance';

export interface OpDefinition<Shape extends Settings = Settings> extends Described<Shape> {
  readonly role: Role;
  apply(channels: Channels, settings: SettingsOf<Shape>, workshop: Workshop): Partial<Channels>;
}

export function defineOp<Shape extends Settings>(definition: OpDefinition<Shape>): OpDefinition<Shape> {
  return definition;
}

const PROVIDERS = { shape: 'a shape, such as "rooms" or "maze",', terrain: '"terrain"', rooms: '"rooms"' };

/** A channel that an earlier op must have set. */
export function required<Name extends keyof typeof PROVIDERS>(
  channels: Channels,
  name: Name,
  workshop: Workshop,
): NonNullable<Channels[Name]> {
  return channels[name] ?? workshop.refuse(`needs ${PROVIDERS[name]} earlier in its stack`);
}
