// One scale of noise on a surface, as fine 10,000 km out as at the origin.
import { Fn, If, positionLocal, smoothstep, texture3D, uniform, vec4 } from 'three/tsl';
import { type Data3DTexture, Euler, Matrix3, Matrix4, type Node, Vector3 } from 'three/webgpu';
import { FEATURES_PER_TILE } from './noise-volumes.ts';

/** `xyz` is a slope and `w` a value, each about ±1, and zero where the layer is too fine to see. */
export type Layer = Node<'vec4'>;

interface LayerOptions {
  /** The width of a feature, in metres. */
  size: number;
  /** Height over width. Flat features lie nearly level, as beds of rock do. */
  aspect?: number;
  /** Moves the pattern, in features, to bend its straight edges. */
  bend?: Node<'vec3'>;
  /** The layer is fetched only where this is above zero. */
  weight?: Node<'float'>;
}

/** @param pixelMetres The width of this pixel on the surface. */
export function sampleLayer(
  volume: Data3DTexture,
  pixelMetres: Node<'float'>,
  { size, aspect = 1, bend, weight }: LayerOptions,
): Layer {
  // A surface that cuts the volume askew never meets the same slice twice, which hides the tiling.
  const tilt = aspect === 1 ? new Euler(0.61, size, 0.43) : new Euler(0.07, size, 0.05);
  const toTiles = new Matrix3()
    .setFromMatrix4(
      new Matrix4().makeScale(1, 1 / aspect, 1).multiply(new Matrix4().makeRotationFromEuler(tilt)),
    )
    .multiplyScalar(1 / (size * FEATURES_PER_TILE));

  // The object's own position is reduced to a fraction of a tile in doubles, so detail is as fine anywhere.
  const fraction = new Vector3();
  const phase = uniform(fraction).onObjectUpdate(({ object }) => {
    if (object) fraction.setFromMatrixPosition(object.matrixWorld).applyMatrix3(toTiles);
    return fraction.set(fraction.x % 1, fraction.y % 1, fraction.z % 1);
  });
  const tiles = uniform(toTiles).mul(positionLocal).add(phase);

  // 3D textures have no mipmaps in three.js r188, so a layer fades out before it can shimmer.
  const thickness = size * Math.min(aspect, 1);
  const strength = smoothstep(thickness * 0.18, thickness * 0.75, pixelMetres).oneMinus();
  return Fn(() => {
    const layer = vec4(0).toVar();
    const at = (bend ? tiles.add(bend.div(FEATURES_PER_TILE)) : tiles).toVar();
    If((weight ? strength.mul(weight) : strength).greaterThan(0), () => {
      layer.assign(texture3D(volume, at, 0).mul(2).sub(1).mul(strength));
    });
    return layer;
  })().toVar();
}
