import { openWorld, presets } from 'karst';
import { TslField } from 'karst/three';
import { Fn, int, screenCoordinate, vec3, vec4 } from 'three/tsl';
import * as THREE from 'three/webgpu';

/** A row of this many texels needs no padding when it is read back. */
const SIDE = 16;

/**
 * Reads each job's graph, or the height of its preset or recipe, on a grid of 16 by 16 points at each of its origins.
 * The grids lie side by side in one draw, and the results are by origin, then Z, then X.
 */
export async function readFields(renderer, jobs) {
  const results = [];
  for (const { preset, recipe = presets[preset], graph, options, origins, step, y = 0 } of jobs) {
    const ground = recipe && openWorld(recipe, options).ground;
    const field = new TslField({ value: ground?.graph ?? graph }, ground?.options ?? options);
    const width = SIDE * step;
    field.setSites(
      origins.map(([x, z]) => ({ origin: [x, z], box: { min: [x, y, z], max: [x + width, y, z + width] } })),
    );

    const material = new THREE.NodeMaterial();
    material.fragmentNode = Fn(() => {
      const { x, y: row } = screenCoordinate.floor();
      const position = vec3(x.mul(step), y, row.mod(SIDE).mul(step));
      return vec4(field.read(int(row.div(SIDE)), position).value, row, 0, 1);
    })();
    const rows = SIDE * origins.length;
    const target = new THREE.RenderTarget(SIDE, rows, { type: THREE.FloatType, depthBuffer: false });
    renderer.setRenderTarget(target);
    new THREE.QuadMesh(material).render(renderer);

    // The back ends read rows back in opposite orders, so each texel says which row it is in.
    const texels = await renderer.readRenderTargetPixelsAsync(target, 0, 0, SIDE, rows);
    const values = new Float32Array(SIDE * rows).fill(Number.NaN);
    for (let i = 0; i < values.length; i++) values[texels[4 * i + 1] * SIDE + (i % SIDE)] = texels[4 * i];
    results.push(values);
    for (const resource of [target, material, field]) resource.dispose();
  }
  return results;
}
