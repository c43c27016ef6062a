// The JSON of 3D Tiles 1.1. Its axes have Z up: a world's (x, y, z) is (x, -z, y), as viewers turn each glTF file.
import path from 'node:path';
import { ECCENTRICITY_SQUARED, EQUATOR_RADIUS } from '../../import/earth.ts';
import { type Box, distanceBetween, middleOf, perAxis, sizeOf, type Vec3 } from '../../math/space.ts';

/** Where on Earth the middle of the box lies. X points east, and Z south. */
export interface Location {
  /** In degrees east. */
  readonly longitude: number;
  /** In degrees north. */
  readonly latitude: number;
  /** Metres from the WGS 84 ellipsoid up to y = 0. Defaults to 0. */
  readonly height?: number;
}

/** A tile of the tree, in world metres, with its file's path from the tileset's folder. */
export interface TileNode {
  readonly bounds: Box;
  readonly error: number;
  readonly file?: string;
  readonly children: readonly TileNode[];
}

export const ROOT_FILE = 'tileset.json';
const GENERATOR = 'Karst';

export function boxAroundAll(boxes: readonly Box[]): Box {
  return {
    min: perAxis((axis) => Math.min(...boxes.map(({ min }) => min[axis]))),
    max: perAxis((axis) => Math.max(...boxes.map(({ max }) => max[axis]))),
  };
}

/** The error of drawing nothing in place of some tiles. */
export function errorOfOmitting({ min, max }: Box, tiles: readonly TileNode[]): number {
  return distanceBetween(min, max) + Math.max(...tiles.map(({ error }) => error));
}

/** The text of the tileset at `file`. */
export function tilesetJson(file: string, root: TileNode, transform?: number[]): string {
  const folder = path.posix.dirname(file);
  const jsonOf = ({ bounds, error, file, children }: TileNode): object => ({
    boundingVolume: { box: volumeOf(bounds) },
    geometricError: error,
    content: file && { uri: path.posix.relative(folder, file) },
    children: children.length > 0 ? children.map(jsonOf) : undefined,
  });
  return JSON.stringify({
    asset: { version: '1.1', extras: { generator: GENERATOR } },
    geometricError: file === ROOT_FILE ? errorOfOmitting(root.bounds, [root]) : root.error,
    root: { transform, refine: 'REPLACE', ...jsonOf(root) },
  });
}

export function isOurTileset(json: unknown): boolean {
  return (json as { asset?: { extras?: { generator?: unknown } } })?.asset?.extras?.generator === GENERATOR;
}

function volumeOf(box: Box): number[] {
  const [x, y, z] = middleOf(box);
  const [halfX, halfY, halfZ] = sizeOf(box).map((metres) => metres / 2);
  return [x, -z, y, halfX, 0, 0, 0, halfZ, 0, 0, 0, halfY];
}

/** The matrix, by columns, from the tileset's axes to the Earth's, which puts the middle of `box` at a location. */
export function placeOnEarth(box: Box, { longitude, latitude, height = 0 }: Location): number[] {
  const [[cosLongitude, sinLongitude], [cosLatitude, sinLatitude]] = [longitude, latitude]
    .map((degrees) => (degrees * Math.PI) / 180)
    .map((radians) => [Math.cos(radians), Math.sin(radians)]);
  const east: Vec3 = [-sinLongitude, cosLongitude, 0];
  const north: Vec3 = [-sinLatitude * cosLongitude, -sinLatitude * sinLongitude, cosLatitude];
  const up: Vec3 = [cosLatitude * cosLongitude, cosLatitude * sinLongitude, sinLatitude];
  const toAxis = EQUATOR_RADIUS / Math.sqrt(1 - ECCENTRICITY_SQUARED * sinLatitude * sinLatitude);
  const [x, , z] = middleOf(box);
  const origin = perAxis((axis) => {
    const reach = (axis === 2 ? toAxis * (1 - ECCENTRICITY_SQUARED) : toAxis) + height;
    return reach * up[axis] - x * east[axis] + z * north[axis];
  });
  return [...east, 0, ...north, 0, ...up, 0, ...origin, 1];
}
