// Water as glTF: a glossy sheet that is clear at the shore, and hides more of its bed the deeper that lies.
import { boxOfPoints, clamp, lerp } from '../math/space.ts';
import { MAX_WATER_DEPTH, type WaterSheet } from '../world/chunks/water-sheet.ts';
import type { Block, Meshed } from './blocks.ts';
import { type Clip, Clipped } from './clip.ts';
import type { Scene } from './scene.ts';
import { Triangles } from './triangles.ts';

/** Linear RGBA. A plain viewer mirrors little of the sky, so these are bluer than the water itself. */
const SHALLOW = [0.06, 0.17, 0.18, 0.45];
const DEEP = [0.015, 0.075, 0.115, 1];
const MOST_OPACITY = 0.9;

export function addWater(scene: Scene, block: Block<Meshed<WaterSheet>>, clip: Clip | undefined): void {
  const { middle } = block;
  const triangles = new Triangles();
  for (const { mesh } of block.items) {
    const clipped = new Clipped(mesh, clip);
    const { points } = clipped;
    const depths = clipped.carry(mesh.depths, 1);
    const copy = (vertex: number): number => {
      const murk = Math.sqrt(clamp(depths[vertex] / MAX_WATER_DEPTH, 0, 1));
      const [red, green, blue, alpha] = SHALLOW.map((value, channel) => lerp(value, DEEP[channel], murk));
      const at = 3 * vertex;
      triangles.normal(0, 1, 0);
      triangles.color(red, green, blue, alpha);
      return triangles.position(
        points[at] - middle[0],
        points[at + 1] - middle[1],
        points[at + 2] - middle[2],
      );
    };
    const copies: number[] = [];
    for (const vertex of Array.from(clipped.indices)) {
      copies[vertex] ??= copy(vertex);
      triangles.indices.push(copies[vertex]);
    }
  }
  if (triangles.indices.length === 0) return;

  const material = scene.material('water', (water) =>
    water.setAlphaMode('BLEND').setAlpha(MOST_OPACITY).setRoughnessFactor(0.12).setDoubleSided(true),
  );
  const name = `water ${block.name}`;
  scene.node('water', name, middle).setMesh(scene.mesh(name, () => [scene.primitive(triangles, material)]));
  scene.cover(boxOfPoints(triangles.positions, 0, triangles.positions.length / 3), middle);
  scene.counts.triangles += triangles.indices.length / 3;
}
