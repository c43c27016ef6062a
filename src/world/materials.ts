import type { FieldReader } from '../field/compile.ts';
import { Field } from '../field/field.ts';
import type { Surface } from '../mesh/chunk.ts';

/** What ground is made of, in the order of a vertex's weights. The first four are cover, which slopes shed. */
export const MATERIALS = ['grass', 'soil', 'sand', 'snow', 'rock', 'limestone', 'basalt', 'crystal'] as const;
/** One of `MATERIALS`. */
export type Material = (typeof MATERIALS)[number];

/** The materials of a mesh. */
export interface Paint {
  /** A weight for each of `MATERIALS` at each vertex. A vertex's weights sum to 255. */
  materials: Uint8Array;
}

/** The weight of each material once all the coats are on. Under them lies the first. */
export function weightsOf(coats: readonly { material: Material; share: Field }[]): Record<Material, Field> {
  const weightOf = (name: Material): Field => {
    const start = Field.of(name === MATERIALS[0] ? 1 : 0);
    const first = name === MATERIALS[0] ? 0 : coats.findIndex(({ material }) => material === name);
    if (first < 0) return start;
    return coats
      .slice(first)
      .reduce((under, { material, share }) => under.mix(material === name ? 1 : 0, share), start);
  };
  return Object.fromEntries(MATERIALS.map((name) => [name, weightOf(name)])) as Record<Material, Field>;
}

/** Reads the field's material outputs at each vertex. Where no material has weight, it is the first. */
export function paint(field: FieldReader, { origin, positions }: Surface): Paint {
  const count = positions.length / 3;
  const points = new Float64Array(positions.length);
  for (let i = 0; i < points.length; i += 3) {
    for (let axis = 0; axis < 3; axis++) points[i + axis] = origin[axis] + positions[i + axis];
  }
  const values = new Float32Array(count * MATERIALS.length);
  const weights = MATERIALS.map((_, index) => values.subarray(index * count, (index + 1) * count));
  field.samplePoints(points, Object.fromEntries(MATERIALS.map((name, index) => [name, weights[index]])));

  // A chunk seldom has more than two or three.
  const present = [...MATERIALS.keys()].filter((index) => hasWeight(weights[index]));
  const materials = new Uint8Array(count * MATERIALS.length);
  for (let vertex = 0; vertex < count; vertex++) {
    let total = 0;
    for (let each = 0; each < present.length; each++)
      total += Math.max(values[present[each] * count + vertex], 0);
    if (total === 0) {
      materials[vertex * MATERIALS.length] = 255;
      continue;
    }
    // Rounding the running sum, and not each weight, makes the bytes add up.
    const scale = 255 / total;
    let sum = 0;
    let given = 0;
    for (let each = 0; each < present.length; each++) {
      sum += Math.max(values[present[each] * count + vertex], 0);
      const due = (sum * scale + 0.5) | 0;
      materials[vertex * MATERIALS.length + present[each]] = due - given;
      given = due;
    }
  }
  return { materials };
}

function hasWeight(weights: Float32Array): boolean {
  for (let i = 0; i < weights.length; i++) if (weights[i] > 0) return true;
  return false;
}
