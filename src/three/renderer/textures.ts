import { LinearFilter, LinearMipmapLinearFilter, RepeatWrapping, type Texture } from 'three/webgpu';

/** Texels along a texture's side that every WebGPU device, and in practice every WebGL 2 one, allows. */
export const MAX_TEXTURE_SIDE = 8192;

/** Makes a texture repeat, and filters it through mipmaps. */
export function tiling<Kind extends Texture>(texture: Kind): Kind {
  return Object.assign(texture, {
    wrapS: RepeatWrapping,
    wrapT: RepeatWrapping,
    magFilter: LinearFilter,
    minFilter: LinearMipmapLinearFilter,
    generateMipmaps: true,
  });
}
