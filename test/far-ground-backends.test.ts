import fc from 'fast-check';
import { openWorld, presets } from 'karst';
import { CylinderGeometry } from 'three/webgpu';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { field } from '../src/field/builders.ts';
import { interpret } from '../src/field/interpret.ts';
import { BACKENDS, lacksChromium, launchBrowser, openPage } from './support/browser.ts';
import { lakeland } from './support/far-world.ts';
import { islet } from './support/islet.ts';
import { SMALL_MAP } from './support/maps.js';
import { changesBetween, colorCount, pixelsOf, psnr } from './support/pictures.ts';
import { plantGlb, urlOf } from './support/plant-glb.ts';
import { pointsOf, scenes } from './support/random-fields.ts';
import { png } from './support/scans.ts';
import { servePage } from './support/serve-page.ts';

const ORIGINS = [
  [-37.25, 11],
  [1e7 + 0.3, -1e7],
  [-1e7, 1e7 - 0.7],
];

const pointsAt = ({ origins, step, y = 0 }) =>
  origins.flatMap(([x, z]) => pointsOf({ origin: [x, y, z], step, size: [16, 1, 16] }));

/** One graph for each kind of node, since a random one may hide a node under a `min` or a factor of zero. */
function graphOfEachNode([x, z]) {
  const [a, b] = ['a', 'b'].map((salt) => field.fbm2({ wavelength: 9, octaves: 1, salt }).mul(4));
  const disc = (item) => field.length(item.x, item.z).sub(item.value(4)).add(item.y.mul(0.1));
  const graphs = [
    a
      .add(b)
      .sub(a.mul(b))
      .add(a.div(b.abs().add(1)))
      .add(a.div(b.max(5).sub(5))),
    a.min(b).add(a.max(0.3).mul(2)).add(a.add(4).sqrt()).add(a.sub(9).sqrt()),
    a.smoothMin(b, 2).add(a.smoothMax(b, 0.5).mul(3)).add(a.mix(b, a)).add(b.smoothstep(-1, 1)),
    field.x.sub(x).add(0.11).floor().add(field.z.sub(z).add(0.11).fract()).add(field.y),
    field
      .cellular2({ wavelength: 5 })
      .add(field.cellular3({ wavelength: 4 }))
      .warp({ x: a, z: b }),
    field.fbm3({ wavelength: 7, octaves: 2 }).warp({ y: a }),
    field.stripes2({ wavelength: 6 }, { x: a.mul(0.3), z: 0.7, lead: b }),
    field.raster('map').warp({ x: a }),
    field.list({ table: 'discs', dimensions: 2, reach: 9, blend: 2, distance: disc }).warp({ z: b }),
  ];
  const map = { origin: [x + 3, z + 2], spacing: [2, 3], size: [7, 3] };
  const tables = {
    map: { ...map, values: Array.from({ length: 21 }, (_, i) => (i * 7) % 5) },
    discs: [3, 9, 14, 900].map((at, id) => ({
      id,
      center: [x + at, id, z + 20 - at],
      extent: [5, 5, 5],
      values: [0, 0, 0, 0, 1 + id],
    })),
  };
  return graphs.map((graph) => ({
    graph,
    options: { seed: 5, tables },
    origins: [[x, z]],
    step: 1.25,
    y: 3.5,
  }));
}

let url: string;
/** What the first back end drew, which the second must match. */
const firstPictures: Record<string, object> = {};

beforeAll(async () => {
  const page = await servePage('test/far-page');
  url = page.url;
  return page.close;
});

describe.skipIf(lacksChromium).each(BACKENDS)('on %s', (backend) => {
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  let opened: Awaited<ReturnType<typeof openPage>>;
  beforeAll(async () => {
    browser = await launchBrowser(backend);
    opened = await openPage(browser, url);
  });
  afterAll(() => browser.close());

  async function run(scene, argument) {
    const sent = [scene, JSON.stringify(argument)];
    const done = await opened.page.evaluate(([scene, json]) => window[scene](JSON.parse(json)), sent);
    expect(opened.errors).toEqual([]);
    expect(done.backend).toBe(backend);
    return done.results;
  }

  /** For each job, how far each value is from the interpreter's: in all, or as a share of a value above 1. */
  async function errorsOf(jobs) {
    const results = await run('readFields', jobs);
    return jobs.map((job, index) => {
      const exact = interpret(job.graph, job.options);
      return pointsAt(job).map((point, i) => {
        const value = exact(...point);
        return Math.abs(results[index][i] - value) / Math.max(1, Math.abs(value));
      });
    });
  }

  test('a shader gives every kind of node its meaning, 10,000 km out', async () => {
    const errors = await errorsOf(graphOfEachNode(ORIGINS[1]));
    errors.forEach((each, index) => {
      expect(Math.max(...each), `graph ${index}`).toBeLessThan(1e-4);
    });
  });

  test('a shader reads random graphs as the interpreter does', async () => {
    const isNearSeaLevel = ({ grid }) => Math.abs(grid.origin[1]) < 1000;
    // Fixed, since some graphs magnify rounding without limit: the fraction of a quotient, for one.
    const jobs = fc
      .sample(scenes.filter(isNearSeaLevel), { numRuns: 12, seed: 1 })
      .map(({ graph, options, grid }) => {
        const [x, y, z] = grid.origin;
        return { graph, options, origins: [[x, z]], step: 0.7, y };
      });
    (await errorsOf(jobs)).forEach((errors, index) => {
      // A value that is a rounding away from a `floor` may land on its other side.
      expect(errors.filter((error) => !(error < 1e-3)).length, `graph ${index}`).toBeLessThanOrEqual(2);
    });
  });

  test("a shader reads the presets' heights and a map's to a centimetre, at the origin and 10,000 km out", async () => {
    const jobs = ['valley', 'surface'].map((preset) => ({
      preset,
      options: { seed: 3 },
      origins: ORIGINS,
      step: 61,
    }));
    const map = { op: 'heightmap', ...SMALL_MAP, origin: ORIGINS[1], beyond: [{ op: 'landform' }] };
    const recipe = { ops: [{ op: 'terrain', height: [map] }] };
    jobs.push({ recipe, origins: [ORIGINS[0], ORIGINS[1].map((metres) => metres - 35)], step: 8 });
    const results = await run('readFields', jobs);
    jobs.forEach((job, index) => {
      const exact = openWorld(job.recipe ?? presets[job.preset], job.options).ground.heightsAt(pointsAt(job));
      const errors = exact.map((height, i) => Math.abs(results[index][i] - height));
      expect(Math.max(...errors), job.preset).toBeLessThan(0.01);
    });
  });

  test('far ground is drawn as on the other back end', async () => {
    // From this high, all the ground is far ground.
    const { stats, picture } = await run('drawView', {
      recipe: lakeland,
      from: [1e7, 520, -1e7],
      to: [1e7 + 500, 100, -1e7 - 400],
      settings: { viewDistance: 2000, post: false, quality: 'low', clouds: 0 },
    });
    expect(stats.chunks).toBe(0);
    expect(stats.patches).toBeGreaterThan(20);
    expect(colorCount(picture)).toBeGreaterThan(1000);
    firstPictures.far ??= picture;
    expect(psnr(picture, firstPictures.far)).toBeGreaterThan(45);
  });

  test("so are a house, trees, a user's textured plant, grass and water, with shadows and every effect", async () => {
    const species = [
      { name: 'spruce', height: [7, 10], open: 90 },
      { name: 'daisy', height: [0.6, 0.9], open: 1500 },
      { name: 'flag', height: [7, 8], open: 90 },
    ];
    const recipe = {
      ...islet,
      hamlets: { chance: 0, houses: [1, 1], plans: ['cabin'] },
      plants: { forest: { share: 0 }, species },
    };
    const flag = await plantGlb(new CylinderGeometry(100, 100, 700).translate(0, 350, 0), {
      png: png((_, v) => [1, 0, 1, Number(v < 0.6)]),
    });
    const { turns, picture } = await run('drawView', {
      recipe,
      from: [5, 7, 9],
      to: [26, 0, 6],
      settings: { viewDistance: 140, detail: 1, quality: 'medium', hour: 9, workers: 0 },
      plantFiles: { flag: urlOf(flag) },
    });
    for (const turn of ['punch', 'karst plants', 'karst impostors', 'karst grass', 'karst water'])
      expect(turns).toContain(turn);
    expect(pixelsOf(picture).filter(([r, g, b]) => r > 1.5 * g && b > 1.5 * g).length).toBeGreaterThan(30);
    firstPictures.islet ??= picture;
    // Needles are thinner than a pixel here, so rounding decides the tips of the trees.
    expect(changesBetween(picture, firstPictures.islet, 16) / pixelsOf(picture).length).toBeLessThan(0.025);
    const lowerHalf = ({ width, height, data }) => ({
      width,
      height: height / 2,
      data: data.slice(data.length / 2),
    });
    expect(psnr(lowerHalf(picture), lowerHalf(firstPictures.islet))).toBeGreaterThan(37);
  });
});
