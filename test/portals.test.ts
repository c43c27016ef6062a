import { createHeadlessRenderer } from 'karst/node';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { lacksChromium } from './support/browser.ts';
import { judge } from './support/house-rays.ts';
import { markedHouse } from './support/marked-house.ts';
import { plain } from './support/recipes.ts';
import { openView } from './support/views.ts';

const [WIDTH, HEIGHT] = [72, 48];
/** The ground runs through the hall at the height of a knee, and hides the hatch and the cellar. */
const SUNK = -0.5;

describe.skipIf(lacksChromium).each([
  ['reversed depth and multisampling', { reversedDepthBuffer: true, antialias: true }],
  ['plain depth', {}],
])('a house sunk into uncarved ground, with %s', (_, parameters) => {
  let headless: Awaited<ReturnType<typeof createHeadlessRenderer>>;
  beforeAll(async () => {
    headless = await createHeadlessRenderer({ width: WIDTH, height: HEIGHT, ...parameters });
  });
  afterAll(() => headless.dispose());

  function sunkHouse(recipe = plain, settings = {}) {
    const opened = openView(headless, recipe, { viewDistance: 60, shadows: false, ...settings });
    const house = markedHouse();
    house.position.y = SUNK;
    const building = opened.view.addBuilding(house);
    const look = (from, to) =>
      opened.shoot(
        from,
        to.map((at, axis) => at - from[axis]),
      );
    return { ...opened, house, building, look };
  }

  test('shows what rays see, from outside, from inside, and from the plane of its door', async () => {
    const { look, camera, house } = sunkHouse();
    const poses = [
      [[-2, 1.4, 4.5], [-2, -0.6, 1.5], 'cellar'],
      [[2, 1.2, 6], [2, 0.5, 0], 'study'],
      [[-7, 1, -2], [-2, 1, 3], 'hall'],
      [[-1, 1.2, -2], [-2.5, 0.8, 3], 'outdoors'],
      [[3, 1.2, 0], [-4, 1, 0], 'outdoors'],
      [[-2, -2, 0], [-2, 1, 3], 'hall'],
      [[-2, 1, 3.1], [-2, -1, 0], 'cellar'],
      [[-2, 1, 3.1], [-6, 0, 3.1], 'hall'],
      [[-2, 1, 3.14], [-2, -1, 0], 'cellar'],
      [[-2, 1, 3.06], [-2, 0.5, 9], 'outdoors'],
    ];
    for (const [from, to, telling] of poses) {
      const { counts, wrong } = judge(await look(from, to), camera, house);
      expect(wrong.slice(0, 3), `from ${from}`).toEqual([]);
      expect(counts[telling], `${telling} from ${from}`).toBeGreaterThan(10);
    }
  });
});
