import { type Camera, Matrix4, Vector3 } from 'three/webgpu';
import type { Lens } from '../../visibility/sight.ts';

const point = new Vector3();

/** A three.js camera as the walk reads it. */
export class CameraLens implements Lens {
  readonly eye: [number, number, number] = [0, 0, 0];
  nearReach = 0;
  pixelsPerRadian = 0;

  readonly #matrix = new Matrix4();

  get viewProjection(): number[] {
    return this.#matrix.elements;
  }

  /** The camera's world matrix must be up to date. */
  follow(camera: Camera & { readonly near?: number }, heightPixels: number): void {
    const { projectionMatrix, matrixWorld, matrixWorldInverse, near = 0 } = camera;
    const projection = projectionMatrix.elements;
    point.setFromMatrixPosition(matrixWorld).toArray(this.eye);
    this.#matrix.multiplyMatrices(projectionMatrix, matrixWorldInverse);
    const across = (1 + Math.abs(projection[8])) / projection[0];
    const up = (1 + Math.abs(projection[9])) / projection[5];
    this.nearReach = near * point.set(across, up, 1).length();
    this.pixelsPerRadian = (Math.abs(projection[5]) * heightPixels) / 2;
  }
}
