import { renderGroup, uniform } from 'three/tsl';
import { Color, Matrix3, type Node, Vector3 } from 'three/webgpu';

/** Directions are sampled at the texels of a panorama this many rows high. */
export const IRRADIANCE_ROWS = 16;

/**
 * Each sample's direction, and its weights on x, y, z, then xx, yy, zz, then xy, yz, zx of a normal. To second order
 * in spherical harmonics, the cosine `t` of a surface to a light, clamped at zero, is 3/32 + t/2 + 15t²/32.
 */
const SAMPLES = Array.from({ length: 2 * IRRADIANCE_ROWS ** 2 }, (_, i) => {
  const span = Math.PI / IRRADIANCE_ROWS;
  const elevation = (Math.floor(i / (2 * IRRADIANCE_ROWS)) + 0.5) * span - Math.PI / 2;
  const azimuth = ((i % (2 * IRRADIANCE_ROWS)) + 0.5) * span - Math.PI;
  const direction = new Vector3().setFromSphericalCoords(1, Math.PI / 2 - elevation, Math.PI / 2 - azimuth);
  const solidAngle = 2 * span * Math.cos(elevation) * Math.sin(span / 2);
  const { x, y, z } = direction;
  const weights = [
    ...[x, y, z].map((part) => part / 2),
    ...[x, y, z].map((part) => (3 + 15 * part * part) / 32),
    ...[x * y, y * z, z * x].map((product) => (15 * product) / 16),
  ];
  return { direction, weights: weights.map((weight) => weight * solidAngle) };
});

const radiance = new Color();

/** The light of a whole sky on a matte surface, by the way it faces. */
export class Irradiance {
  readonly #terms = [0, 1, 2].map(() => uniform(new Matrix3()).setGroup(renderGroup));

  /** @param radianceAlong Sets `out`. Its `index` counts a panorama's texels, lowest row first. */
  fit(radianceAlong: (direction: Vector3, out: Color, index: number) => void): void {
    for (const { value } of this.#terms) value.elements.fill(0);
    SAMPLES.forEach(({ direction, weights }, index) => {
      radianceAlong(direction, radiance, index);
      for (let term = 0; term < 9; term++) {
        const { elements } = this.#terms[Math.floor(term / 3)].value;
        const column = 3 * (term % 3);
        elements[column] += radiance.r * weights[term];
        elements[column + 1] += radiance.g * weights[term];
        elements[column + 2] += radiance.b * weights[term];
      }
    });
  }

  /** The irradiance on level ground. */
  onLevel(out: Color): Color {
    const [linear, square] = this.#terms.map(({ value }) => value.elements);
    return out.setRGB(linear[3] + square[3], linear[4] + square[4], linear[5] + square[5]);
  }

  on(normal: Node<'vec3'>): Node<'vec3'> {
    const [linear, square, mixed] = this.#terms;
    return linear
      .mul(normal)
      .add(square.mul(normal.mul(normal)))
      .add(mixed.mul(normal.mul(normal.yzx)))
      .max(0);
  }
}
