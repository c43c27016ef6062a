// Packs the decoded maps of a scanned set into the two pictures that the shader reads.
import type { MapKind } from './map-names.ts';
import { standardise } from './sheet.ts';
import { decodeSrgb, encodeSrgb, heightByte, type TextureSet } from './texture-set.ts';

/** RGBA bytes, all of one square size, top row first. */
export type Maps = { readonly color: ArrayLike<number> } & { readonly [Kind in MapKind]?: ArrayLike<number> };

const PLAIN_ROUGHNESS = 0.85 * 255;
/** How much of its occlusion darkens the albedo. A scan's hollows are rather dark already. */
const OCCLUSION = 0.7;

export function packMaps(maps: Maps, side: number, aspect: number): TextureSet {
  const normal = maps.normalGl ?? maps.normalDx ?? maps.normal;
  const flipsGreen =
    normal && normal !== maps.normalGl && (normal === maps.normalDx || isDirectX(normal, side));
  const [occlusion, roughness] = [maps.arm ?? maps.occlusion, maps.arm ?? maps.roughness];
  // With no height map, what is bright is taken to stand high.
  const heightMap = maps.height ?? maps.color;
  const heights = standardise(new Float32Array(side * side).map((_, i) => heightMap[4 * i + 1]));

  const color = new Uint8ClampedArray(4 * side * side);
  const surface = new Uint8ClampedArray(4 * side * side);
  for (let i = 0; i < color.length; i += 4) {
    const exposure = occlusion ? 1 - OCCLUSION * (1 - occlusion[i] / 255) : 1;
    for (let c = 0; c < 3; c++) color[i + c] = encodeSrgb(decodeSrgb(maps.color[i + c]) * exposure);
    color[i + 3] = heightByte(heights[i / 4]);
    surface[i] = normal ? normal[i] : 128;
    surface[i + 1] = normal ? (flipsGreen ? 255 - normal[i + 1] : normal[i + 1]) : 128;
    surface[i + 2] = roughness ? roughness[i + 1] : PLAIN_ROUGHNESS;
    surface[i + 3] = maps.glow ? Math.max(maps.glow[i], maps.glow[i + 1], maps.glow[i + 2]) : 255;
  }
  return { side, aspect, color, surface };
}

/**
 * Tells the convention of a normal map whose name does not. The slopes of a real surface have no curl: red changes
 * down the picture as green does across it, if green points down, as it does for DirectX.
 */
function isDirectX(normal: ArrayLike<number>, side: number): boolean {
  const row = 4 * side;
  let agreement = 0;
  let size = 0;
  for (let i = row; i < normal.length - row; i += 4) {
    const product = (normal[i + row] - normal[i - row]) * (normal[i + 5] - normal[i - 3]);
    agreement += product;
    size += Math.abs(product);
  }
  return agreement > 0.1 * size;
}
