import type { Object3D } from 'three/webgpu';
import type { Lens, Sight } from '../../visibility/sight.ts';
import type { Role } from '../../visibility/walk/item.ts';

/** Things spread over the land, which cull themselves. Give their objects the role `land`. */
export interface Scenery {
  /** Called before the walk finds the eye's room. It is the time to add buildings, and to open their doors. */
  prepare?(lens: Lens): void;
  /** Chooses what to submit in this frame, and returns its triangles. */
  show(sight: Sight): number;
  dispose(): void;
}

const roles = new WeakMap<Object3D, Role>();

/** Tells the walk how to place one of the view's own objects, and has its draws counted. Children do not inherit it. */
export function withRole<T extends Object3D>(role: Role, object: T): T {
  roles.set(object, role);
  return object;
}

export function roleOf(object: Object3D): Role | undefined {
  return roles.get(object);
}
