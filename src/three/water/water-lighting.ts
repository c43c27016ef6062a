import { attribute, diffuseColor, positionViewDirection, property } from 'three/tsl';
import { LightingModel, type LightingModelDirectInput, type Node, type NodeBuilder } from 'three/webgpu';
import { isSun, sheltered } from '../dark/cave-light.ts';
import { toWorld } from '../renderer/directions.ts';
import { reflectance } from './optics.ts';

const BRIGHTEST_GLINT = 8;

export const daylight = attribute<'float'>('daylight', 'float').saturate();

/** What the surface leaves for the lights and the fog. */
export const surface = {
  normalView: property('vec3', 'waterNormal'),
  /** The exponent of a glint, and its strength. */
  sharpness: property('float', 'waterSharpness'),
  gloss: property('float', 'waterGloss'),
  /** What caustics add to the bed in full sun. */
  dapple: property('vec3', 'waterDapple'),
  /** Its own light that no lamp of the scene gives it. */
  ambient: property('vec3', 'waterAmbient'),
  /** The light that it takes from the picture behind, which is fogged already, and the share of the whole that is. */
  borrowed: property('vec3', 'waterBorrowed'),
  borrowedShare: property('vec3', 'waterBorrowedShare'),
};

/** Each light brightens the water's body and its foam, and glints on its ripples. */
export class WaterLighting extends LightingModel {
  override direct(input: LightingModelDirectInput): void {
    const { lightNode, lightDirection, reflectedLight } = input;
    const light = sheltered(input, daylight).toVar();
    const toLight = lightDirection as Node<'vec3'>;
    const { normalView, sharpness, gloss } = surface;
    const halfway = toLight.add(positionViewDirection).normalize().toVar();
    const lobe = normalView
      .dot(halfway)
      .max(0)
      .pow(sharpness)
      .mul(sharpness.div(8 * Math.PI));
    const glint = lobe
      .mul(reflectance(halfway.dot(toLight)))
      .min(BRIGHTEST_GLINT)
      .mul(gloss);
    const body = (isSun(lightNode) ? diffuseColor.rgb.add(surface.dapple) : diffuseColor.rgb).mul(
      toWorld(toLight).y.max(0).div(Math.PI),
    );
    (reflectedLight.directDiffuse as Node<'vec3'>).addAssign(light.mul(body.add(glint)));
  }

  override indirect({ context }: NodeBuilder): void {
    const { reflectedLight } = context as LightingModelDirectInput;
    (reflectedLight.indirectDiffuse as Node<'vec3'>).addAssign(surface.ambient);
  }
}
