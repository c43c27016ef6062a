// A mesh's `place` is its foot and its height. Its `pose` is its turn, how far it has lost its detail, how much of
// it is left to its impostor, and 1 if it sways.

import { attribute, mix, normalGeometry, positionGeometry, smoothstep, varying, vec3, vec4 } from 'three/tsl';
import type { Node, NodeMaterial } from 'three/webgpu';
import { turnedAboutY } from '../renderer/directions.ts';
import { casterMaterial, dither, LeafMaterial, sunInCrown, tintOf } from './leaf-material.ts';
import { bendOf } from './wind.ts';

export interface MeshMaterials {
  readonly seen: NodeMaterial;
  readonly caster: NodeMaterial;
}

export interface MeshInputs {
  readonly time: Node<'float'>;
  /** From the batch's position. */
  readonly eye: Node<'vec3'>;
}

/** Metres over which shadow maps cease to show how a crown shades itself. */
const SELF_SHADOWED = [35, 60] as const;
/** Metres that a leaf of a large tree flutters by. */
const FLUTTER = 0.03;

export function meshMaterials(surface: Node<'vec4'>, { time, eye }: MeshInputs): MeshMaterials {
  const [place, pose, look] = ['place', 'pose', 'look'].map((name) => attribute<'vec4'>(name, 'vec4'));
  const angle = pose.x.mul(2 * Math.PI);
  const [sine, cosine] = [angle.sin(), angle.cos()];
  const turned = (local: Node<'vec3'>): Node<'vec3'> => turnedAboutY(local, sine, cosine);

  const local = mix(positionGeometry, attribute<'vec3'>('coarse', 'vec3'), pose.y);
  const bend = bendOf(time, place.xyz, place.w, pose.x).mul(local.y.max(0).pow2().mul(pose.w));
  const flutter = time
    .mul(2 * Math.PI * 0.9)
    .add(local.dot(vec3(47, 31, 59)))
    .add(angle)
    .sin();
  const fluttered = normalGeometry.mul(flutter.mul(look.z).mul(place.w.mul(0.15).min(1)).mul(FLUTTER));
  const position = turned(local.mul(place.w).add(fluttered)).add(bend).add(place.xyz);

  const seen = new LeafMaterial('karst plants', {
    position,
    color: vec4(surface.rgb.mul(varying(mix(vec3(1), tintOf(pose.x), look.z.sign()))), surface.a),
    normal: varying(turned(normalGeometry)),
    sky: look.y,
    sun: mix(
      1,
      sunInCrown(look.y, pose.w),
      varying(
        smoothstep(...SELF_SHADOWED, place.xyz.distance(eye))
          .max(pose.z)
          .mul(0.85)
          .add(0.15),
      ),
    ),
    thinness: look.z,
  });
  return {
    seen: seen.cutOut(dither.greaterThanEqual(pose.z)),
    caster: casterMaterial('karst plant shadows', position, surface.a),
  };
}
