// What an artist has said about a node, in its name or in its custom properties.

import { type Mesh, type Object3D, PropertyBinding } from 'three/webgpu';
import { KarstError, show } from '../../math/error.ts';
import { checkObject, isMesh } from '../renderer/objects.ts';

export interface CellMark {
  readonly kind: 'cell';
  readonly id: string;
}

export interface PortalMark {
  readonly kind: 'portal';
  readonly door: string | undefined;
  readonly isSeam: boolean;
  /** Its two cells, if they are not to be found from its place. Null is the outdoors. */
  readonly between: readonly (string | null)[] | undefined;
}

/** Words that stand for the outdoors wherever a cell is named. */
const OUTDOORS = ['outside', 'outdoors', 'shell'];
/** Blender tells copies apart by this ending. */
const COPY_NUMBER = /\.\d{3,}$/;
const SEPARATORS = /[\s_\-.:]+/g;
const YES = ['', '1', 'true', 'yes'];
const NO = ['0', 'false', 'no'];

/** The one spelling of a cell's or a door's name: "Living Room" and "living-room" are `living_room`. */
export function plainName(name: string): string {
  return name.normalize().toLowerCase().replace(SEPARATORS, ' ').trim().replaceAll(' ', '_');
}

/** The name in the file. GLTFLoader drops characters from `name` and numbers repeats, but keeps the original. */
export function nameOf({ name, userData: { name: original } }: Object3D): string {
  return typeof original === 'string' && name.startsWith(PropertyBinding.sanitizeNodeName(original))
    ? original
    : name;
}

export function refuse(node: Object3D, problem: string): never {
  throw new KarstError(`the node ${JSON.stringify(nameOf(node))} ${problem}`);
}

/** GLTFLoader makes a node with several materials a group of meshes, which are named after the mesh data. */
function isPrimitive(node: Object3D): boolean {
  const { parent, userData } = node;
  return isMesh(node) && !('name' in userData) && parent?.type === 'Group' && 'name' in parent.userData;
}

/** What draws the node itself, without its children. */
export function meshesOf(node: Object3D): Mesh[] {
  return isMesh(node) ? [node] : node.children.filter(isMesh).filter(isPrimitive);
}

/** Whether a node is a cell's volume or a portal. A custom property outranks the name. */
export function markOf(node: Object3D): CellMark | PortalMark | undefined {
  if (isPrimitive(node)) return undefined;
  const [cell, portal] = [propertyOf(node, 'cell'), propertyOf(node, 'portal')];
  if (cell && portal) refuse(node, 'has both the properties "cell" and "portal"; it can be only one');
  const name = nameOf(node);
  const stem = name.replace(COPY_NUMBER, '');
  const [cellName, portalName] = [after('cell', stem), after('portal', stem)];

  if (!portal && (cell ?? cellName !== undefined)) {
    // Copies of "cell_hall" are more of the hall, but copies of a bare "cell" are other rooms.
    const id = cellId(typeof cell === 'string' ? cell : cellName === '' ? name : (cellName ?? stem));
    if (id === null) refuse(node, 'is a cell for the outdoors, which is all that lies in no cell; delete it');
    return { kind: 'cell', id };
  }
  if (portal ?? portalName !== undefined) return portalMark(node, portalName ?? stem);
  // Without this, a forgotten "portal" would leave a solid slab in the doorway and say nothing.
  const stray = portal === undefined && ['between', 'seam'].find((key) => propertyOf(node, key));
  if (stray) refuse(node, `has the property "${stray}", but is no portal; give it the property "portal" too`);
  return undefined;
}

/**
 * Whether a model is marked as a building, for `view.addBuilding`. It takes both a cell and a portal, since one such
 * name may be chance. It throws if a node's marks contradict each other.
 */
export function isBuilding(object: Object3D): boolean {
  checkObject(object, 'the model');
  const kinds = new Set<string | undefined>();
  object.traverse((node) => kinds.add(node === object ? undefined : markOf(node)?.kind));
  return kinds.has('cell') && kinds.has('portal');
}

/** The cell that a node's `room` property puts it in; null for the shell. */
export function roomOf(node: Object3D): string | null | undefined {
  const room = propertyOf(node, 'room', String);
  return room === undefined ? undefined : cellId(String(room));
}

function portalMark(node: Object3D, label: string): PortalMark {
  const door = propertyOf(node, 'door') ?? after('door', label) !== undefined;
  const between = propertyOf(node, 'between', String)?.toString().split(',').map(cellId);
  if (between && (between.length !== 2 || between[0] === between[1]))
    refuse(
      node,
      `has "between" set to ${show(between.join())}; it must name two cells, as in "hall, outside"`,
    );
  const doorName = door === true ? (after('door', label) ?? label) || nameOf(node) : door;
  return {
    kind: 'portal',
    door: doorName ? plainName(doorName) : undefined,
    isSeam: Boolean(propertyOf(node, 'seam') ?? after('seam', label) !== undefined),
    between,
  };
}

function cellId(name: string): string | null {
  const id = plainName(name);
  return OUTDOORS.includes(id) ? null : id;
}

/** What follows a name's first word, if that is `word`: "Cell_hall" and "cellHall" start with "cell", "cellar" not. */
function after(word: string, name: string): string | undefined {
  const [head, rest] = [name.trim().slice(0, word.length), name.trim().slice(word.length)];
  const endsWord = !/^\p{L}/u.test(rest) || (/\p{Ll}$/u.test(head) && /^\p{Lu}/u.test(rest));
  return head.toLowerCase() === word && endsWord ? rest.replace(/^[\s_\-.:]+/, '') : undefined;
}

/** Blender saves a switch as a boolean, a number or text, and a new property is 1.0. Other text is a name. */
function switchOrName(value: unknown): boolean | string {
  const text = String(value).trim();
  if (YES.includes(text.toLowerCase())) return true;
  return NO.includes(text.toLowerCase()) ? false : text;
}

/** A custom property of the object or of its mesh data, in any letter case. */
function propertyOf(
  node: Object3D,
  key: string,
  read: (value: unknown) => boolean | string = switchOrName,
): boolean | string | undefined {
  for (const { userData } of [node, ...meshesOf(node)]) {
    const found = Object.keys(userData).find((each) => each.trim().toLowerCase() === key);
    if (found !== undefined) return read(userData[found]);
  }
  return undefined;
}
