import { heightOp, ops } from 'karst';
import { createHeadlessRenderer } from 'karst/node';
import { BoxGeometry, Mesh, MeshBasicMaterial, Scene, Vector3 } from 'three/webgpu';
import { describe, expect, onTestFinished, test } from 'vitest';
import { lacksChromium } from './support/browser.ts';
import { pixelAt, psnr } from './support/pictures.ts';
import { openView } from './support/views.ts';

/** All of it stands 10,000 km out. */
const X = 1e7;
const lake = {
  water: 0,
  ops: [ops.terrain({ height: [heightOp(({ height }) => ({ rise: height.sub(9) }))] })],
};

function block(color, [x, y, z], size) {
  return new Mesh(new BoxGeometry(...size), new MeshBasicMaterial({ color }))
    .translateX(X + x)
    .translateY(y)
    .translateZ(z);
}

describe.skipIf(lacksChromium)('water', () => {
  test('mirrors, absorbs, ripples and hides the distance, at any size of picture', async () => {
    const headless = await createHeadlessRenderer({ width: 96, height: 64, reversedDepthBuffer: true });
    onTestFinished(() => headless.dispose());
    headless.renderer.highPrecision = true;
    const boards = [0.3, 1.5, 4].map((depth, i) => block('white', [3 * i - 3, -depth, 12], [2.5, 0.1, 2.5]));
    const scene = new Scene().add(
      block('red', [0, 6, -20], [6, 4, 1]),
      block('red', [0, -4, -20], [6, 1, 1]),
      ...boards,
    );
    const settings = { scene, viewDistance: 100, detail: 1, shadows: false };
    const { view, camera, shoot, draw } = openView(headless, lake, settings);
    const seenAt = (picture, { x, y, z }) => {
      const at = new Vector3(x, y, z).project(camera);
      return pixelAt(picture, ((at.x + 1) * picture.width) / 2, ((1 - at.y) * picture.height) / 2);
    };

    // A block in the air shows where its mirror image would be, and neither beside that nor in the gap under it.
    const rednessAt = (picture, x, y) => {
      const [red, green] = seenAt(picture, { x: X + x, y, z: -19.5 });
      return red - green;
    };
    const expectMirrored = (picture) => {
      expect(rednessAt(picture, 0, -6)).toBeGreaterThan(30);
      expect(rednessAt(picture, 7, -6)).toBeLessThan(10);
      expect(rednessAt(picture, 0, -0.5)).toBeLessThan(10);
    };
    const first = await shoot([X, 1, 4], [0, 0, -1]);
    expectMirrored(first);
    headless.resize(77, 51);
    expectMirrored(await draw());
    headless.resize(96, 64);
    expect(psnr(await draw(), first)).toBe(Infinity);

    // Red goes first, and more of it with depth.
    const fromAbove = await shoot([X, 8, 12.01], [0, -1, -0.001]);
    const [shallow, middling, deep] = boards.map(({ position }) => seenAt(fromAbove, position));
    expect(shallow[0] - middling[0]).toBeGreaterThan(20);
    expect(middling[0] - deep[0]).toBeGreaterThan(20);
    expect(deep[1] - deep[0]).toBeGreaterThan(30);
    view.holdTime(1);
    expect(psnr(await draw(), fromAbove)).toBeLessThan(50);

    // From under the surface, the user's own block fades with distance.
    expect(rednessAt(await shoot([X, -4, -18.5], [0, 0, -1]), 0, -4)).toBeGreaterThan(50);
    expect(rednessAt(await shoot([X, -4, 4], [0, 0, -1]), 0, -4)).toBeLessThan(0);
  });
});
