import { defineWorld, field, heightOp, op, ops } from 'karst';
import { createHeadlessRenderer } from 'karst/node';
import { Box3, BoxGeometry, Group, Mesh, MeshBasicMaterial, Vector3 } from 'three/webgpu';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { lacksChromium } from './support/browser.ts';
import { markedHouse } from './support/marked-house.ts';
import { pixelAt, pixelsOf, psnr } from './support/pictures.ts';
import { createView } from './support/views.ts';

const [WIDTH, HEIGHT] = [96, 64];
/** All of it stands 10,000 km out. */
const X = 1e7;

const box = ([x, y, z], size) => field.box({ center: [X + x, y, z], size });
/** A plain beside a lake, and a block of rock with a cave that opens to +Z. */
const rock = box([-16, 3, 0], [10, 8, 14]).max(box([-16, 1.5, 3], [5, 4, 14]).neg());
const lakeBed = heightOp(() => ({ rise: field.x.sub(X).smoothstep(8, 12).mul(-6) }));
const recipe = defineWorld({
  water: -1,
  ops: [ops.terrain({ height: [lakeBed] }), op(({ density }) => ({ density: density.min(rock) }))],
});

function block(color, [x, y, z], size) {
  return new Mesh(new BoxGeometry(...size), new MeshBasicMaterial({ color }))
    .translateX(X + x)
    .translateY(y)
    .translateZ(z);
}

describe.skipIf(lacksChromium)('in one small world', () => {
  let headless: Awaited<ReturnType<typeof createHeadlessRenderer>>;
  let opened: ReturnType<typeof createView>;
  beforeAll(async () => {
    headless = await createHeadlessRenderer({ width: WIDTH, height: HEIGHT, reversedDepthBuffer: true });
    headless.renderer.highPrecision = true;
    opened = createView(headless, recipe, {
      viewDistance: 64,
      detail: 1,
      shadows: false,
      clouds: 0,
      quality: 'low',
      trees: false,
      grass: false,
    });
    opened.view.addBuilding(markedHouse().translateX(X).translateY(0.3));
  });
  afterAll(() => {
    opened.view.dispose();
    return headless.dispose();
  });
  beforeEach(() => {
    opened.view.weather = 'clear';
    opened.view.holdTime(0);
  });

  /** The pixels that an object changes, as `[x, y]`. */
  async function marksOf(name, [x, y, z], towards) {
    const drawn = pixelsOf(await opened.shoot([X + x, y, z], towards));
    const object = opened.scene.getObjectByName(name);
    object.layers.disableAll();
    const bare = pixelsOf(await opened.draw());
    object.layers.enable(0);
    return drawn.flatMap((pixel, i) =>
      String(pixel) === String(bare[i]) ? [] : [[i % WIDTH, Math.floor(i / WIDTH)]],
    );
  }
  /** The marks that lie outside a box's picture. */
  function outside(marks, { min, max }) {
    const seen = new Box3();
    for (let i = 0; i < 8; i++) {
      const corner = new Vector3((i & 1 ? max : min).x, (i & 2 ? max : min).y, (i & 4 ? max : min).z);
      const { x, y } = corner.project(opened.camera);
      seen.expandByPoint(new Vector3(((x + 1) * WIDTH) / 2, ((1 - y) * HEIGHT) / 2, 0));
    }
    return marks.filter(([x, y]) => seen.distanceToPoint(new Vector3(x + 0.5, y + 0.5, 0)) > 0.5);
  }

  test('rain and snow fall in the open, and never in a room, under eaves, in a cave or under water', async () => {
    const { view } = opened;
    view.weather = 'rain';
    const drops = (from, towards) => marksOf('karst weather', from, towards);
    const opening = (min, max) =>
      new Box3(new Vector3(...min), new Vector3(...max)).translate(new Vector3(X, 0, 0));

    expect((await drops([0, 2, 12], [0, 0, -1])).length).toBeGreaterThan(200);
    // A hall with its front door in view, and then the cave's mouth.
    for (const [from, way] of [
      [[-2, 1.5, -1], opening([-2.6, 0.3, 3], [-1.4, 2.4, 3.2])],
      [[-16, 1.5, -3], opening([-18.6, -0.6, 6.5], [-13.4, 3.6, 7])],
    ]) {
      const seen = await drops(from, [0, 0, 1]);
      expect(seen.length).toBeGreaterThan(10);
      expect(outside(seen, way)).toEqual([]);
    }

    view.weather = 'snow';
    expect((await drops([0, 2, 12], [0, 0, -1])).length).toBeGreaterThan(100);
    // From under the eaves, in through the door; and from under the lake's surface, down.
    expect(await drops([-2, 1.5, 3.9], [0.3, 0, -1])).toEqual([]);
    expect(await drops([20, -1.5, 0], [0, -1, -0.6])).toEqual([]);

    view.weather = 'clear';
    expect(await drops([0, 2, 12], [0, 0, -1])).toEqual([]);
    expect(() => (view.weather = 'rian')).toThrow('weather is "rian"; did you mean "rain"');
  });

  test('an emitter stays upright and in its bounds, moves with the clock, and can be removed', async () => {
    const { view, scene } = opened;
    const parent = new Group().translateX(X).translateY(1).translateZ(20).rotateZ(2);
    scene.add(parent);
    for (const [kind, size] of [
      ['smoke', 0.4],
      ['fire', 3],
      ['spray', 0.5],
    ]) {
      const { object, remove } = view.addEmitter({ kind, size, parent });
      const marksAt = (seconds) => {
        view.holdTime(seconds);
        return marksOf(object.name, [0, 2, 26], [0, 0, -1]);
      };
      const [first, later] = [await marksAt(0), await marksAt(1e6 + 0.3)];
      expect(later).not.toEqual(first);
      for (const marks of [first, later]) {
        expect(marks.length).toBeGreaterThan(40);
        expect(Math.min(...marks.map(([, y]) => y))).toBeLessThan(HEIGHT / 2);
        expect(outside(marks, object.geometry.boundingBox.clone().applyMatrix4(object.matrixWorld))).toEqual(
          [],
        );
      }
      remove();
    }
    expect(parent.children).toEqual([]);
    expect(() => view.addEmitter({ kind: 'smok' })).toThrow('emitter.kind is "smok"; did you mean "smoke"');
  });

  test('water mirrors, absorbs, ripples and hides the distance, at any size of picture', async () => {
    const { view, scene, camera, draw } = opened;
    const shoot = ([x, y, z], towards) => opened.shoot([X + x, y, z], towards);
    const seenAt = (picture, place) => {
      const { x, y } = place.clone().project(camera);
      return pixelAt(picture, ((x + 1) * picture.width) / 2, ((1 - y) * picture.height) / 2);
    };
    const rednessAt = (picture, x, y) => {
      const [red, green] = seenAt(picture, new Vector3(X + x, y, -19.5));
      return red - green;
    };
    const boards = [0.3, 1.5, 4].map((depth, i) =>
      block('white', [19 + 3 * i, -1 - depth, 12], [2.5, 0.1, 2.5]),
    );
    scene.add(block('red', [22, 5, -20], [6, 4, 1]), block('red', [22, -4, -20], [6, 1, 1]), ...boards);

    // A block in the air shows where its mirror image would be, and neither beside that nor in the gap under it.
    const expectMirrored = (picture) => {
      expect(rednessAt(picture, 22, -7)).toBeGreaterThan(30);
      expect(rednessAt(picture, 29, -7)).toBeLessThan(10);
      expect(rednessAt(picture, 22, -2)).toBeLessThan(10);
    };
    const first = await shoot([22, 0, 4], [0, 0, -1]);
    expectMirrored(first);
    headless.resize(77, 51);
    expectMirrored(await draw());
    headless.resize(WIDTH, HEIGHT);
    expect(psnr(await draw(), first)).toBe(Infinity);
    view.holdTime(1);
    expect(psnr(await draw(), first)).toBeLessThan(45);

    // Red goes first, and more of it with depth.
    const fromAbove = await shoot([22, 7, 12], [0, -1, -0.001]);
    const [shallow, middling, deep] = boards.map(({ position }) => seenAt(fromAbove, position));
    expect(shallow[0] - middling[0]).toBeGreaterThan(20);
    expect(middling[0] - deep[0]).toBeGreaterThan(20);
    expect(deep[1] - deep[0]).toBeGreaterThan(30);

    // From under the surface, the user's own block fades with distance.
    expect(rednessAt(await shoot([22, -4, -18.5], [0, 0, -1]), 22, -4)).toBeGreaterThan(50);
    expect(rednessAt(await shoot([22, -4, 4], [0, 0, -1]), 22, -4)).toBeLessThan(0);
  });
});
