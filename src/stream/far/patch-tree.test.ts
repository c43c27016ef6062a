import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hashText } from '../../math/hash.ts';
import { NO_VOXELS, PatchTree } from './patch-tree.ts';
import { TIER_FADE } from './tiers.ts';

const ground = { bounds: () => [-20, 90] };
const treeOf = (settings) =>
  new PatchTree(ground, { voxelSize: 0.5, viewDistance: 3000, detail: 2, ...settings });
const everything = { voxels: NO_VOXELS, isInView: () => true, isReady: () => true };

const eyes = fc
  .tuple(fc.constantFrom(0, 1e7, -1e7), fc.nat(40_000), fc.constantFrom(2, 2, 300, 900), fc.nat(40_000))
  .map(([place, x, y, z]) => [place + x / 9.7, y, place + z / 9.7]);

/** The ground that a patch or a column covers, in metres. */
function areaOf({ node, cells = [0, 0, 32, 32] }) {
  const cell = 0.5 * 2 ** node.level;
  const [left, near, right, far] = cells.map((at, i) => (32 * (i % 2 ? node.z : node.x) + at) * cell);
  return { left, near, right, far };
}

const covers = ({ left, near, right, far }, x, z) => x >= left && x < right && z >= near && z < far;

/** Where the edges of two areas meet, as the two ends, if they do. */
function sharedEdge(a, b) {
  const [left, right] = [Math.max(a.left, b.left), Math.min(a.right, b.right)];
  const [near, far] = [Math.max(a.near, b.near), Math.min(a.far, b.far)];
  return left <= right && near <= far ? { left, near, right, far } : undefined;
}

test('patches and voxel columns cover the view exactly once in each set, whichever tiles are missing', () => {
  const offsets = fc.uniqueArray(
    fc.tuple(
      fc.integer({ min: -2, max: 2 }),
      fc.integer({ min: -2, max: 2 }),
      fc.nat(2),
      fc.constantFrom(1, 4),
    ),
    {
      selector: ([x, z, , set]) => `${x} ${z} ${set}`,
    },
  );
  fc.assert(
    fc.property(eyes, offsets, fc.nat(), (eye, offsets, salt) => {
      // One column, of level 3 to 5, in each of some columns of level 5.
      const columns = offsets.map(([dx, dz, depth, set]) => ({
        x: (Math.floor(eye[0] / 512) + dx) * 2 ** depth + (salt % 2 ** depth),
        z: (Math.floor(eye[2] / 512) + dz) * 2 ** depth,
        level: 5 - depth,
        set,
      }));
      const isReady = (node) => !node.parent || (isReady(node.parent) && hashText(node.name, salt) % 4 !== 0);
      const tree = treeOf();
      tree.select({ ...everything, eye });
      const patches = tree.select({ ...everything, eye, voxels: { sets: 5, columns }, isReady });
      expect(patches.every(({ node }) => isReady(node))).toBe(true);

      for (const set of [1, 4]) {
        const parts = [...patches, ...columns.map((node) => ({ node, sets: node.set }))];
        const areas = parts.filter(({ sets }) => sets & set).map(areaOf);
        for (let x = -2000; x <= 2000; x += 125) {
          for (let z = -2000; z <= 2000; z += 125) {
            const count = areas.filter((area) => covers(area, eye[0] + x, eye[2] + z)).length;
            if (count !== 1) throw new Error(`${x}, ${z} from the eye is covered ${count} times`);
          }
        }
      }
    }),
    { numRuns: 30 },
  );
});

test('where two levels meet, the finer has become the coarser, and that has not begun to change', () => {
  fc.assert(
    fc.property(eyes, fc.constantFrom(1, 2, 2.5), (eye, detail) => {
      const tree = treeOf({ detail });
      const [start, end] = tree.morphRange;
      const widthsTo = (x, z, level) =>
        Math.hypot(x - eye[0], tree.clearanceOf(eye), z - eye[2]) / (16 * 2 ** level);
      const patches = tree
        .select({ ...everything, eye })
        .map((patch) => ({ ...patch.node, area: areaOf(patch) }));
      let borders = 0;
      for (const fine of patches) {
        for (const coarse of patches) {
          const edge = coarse.level > fine.level && sharedEdge(fine.area, coarse.area);
          if (!edge) continue;
          borders++;
          expect(coarse.level).toBe(fine.level + 1);
          for (const share of [0, 0.5, 1]) {
            const at = [
              edge.left + share * (edge.right - edge.left),
              edge.near + share * (edge.far - edge.near),
            ];
            expect(widthsTo(...at, fine.level)).toBeGreaterThanOrEqual(end - 1e-9);
            expect(widthsTo(...at, coarse.level)).toBeLessThanOrEqual(start);
          }
        }
      }
      expect(borders).toBeGreaterThan(0);
    }),
    { numRuns: 8 },
  );
});

test('only edges that morphing cannot match get deep skirts', () => {
  const eye = [10, 2, 10];
  const column = { x: 2, z: 0, level: 3, set: 1 };
  const settled = treeOf().select({ ...everything, eye, voxels: { sets: 1, columns: [column] } });
  const loose = settled
    .filter(({ looseSides }) => looseSides)
    .map(({ node, looseSides }) => [node.name, looseSides]);
  expect(Object.fromEntries(loose)).toEqual({ '3/3/0': 1, '3/1/0': 2, '3/2/1': 4, '3/2/-1': 8 });

  const waiting = treeOf().select({ ...everything, eye, isReady: ({ name }) => name !== '5/0/0' });
  expect(waiting.every(({ looseSides }) => looseSides === 0b1111)).toBe(true);
});

test('what is wanted ahead is all that a short walk selects, and fits the cache', () => {
  fc.assert(
    fc.property(eyes, fc.constantFrom(2, 3, 8), (eye, detail) => {
      const tree = treeOf({ detail });
      const wanted = tree.wanted({ ...everything, eye }, true);
      const order = new Map(wanted.map(({ name }, index) => [name, index]));
      expect(wanted.length).toBeLessThanOrEqual(tree.mostWanted);
      expect(wanted.every(({ parent }, index) => !parent || order.get(parent.name) < index)).toBe(true);

      const later = tree.select({ ...everything, eye: [eye[0] + 30, eye[1], eye[2] - 30] });
      expect(later.every(({ node }) => order.has(node.name))).toBe(true);
    }),
    { numRuns: 20 },
  );
});

test('culling drops just the patches out of view, and tiers hold for every vertex', () => {
  const eye = [1e7 + 40, 30, -90];
  const isInView = ({ max }) => max[0] > eye[0];
  const all = treeOf().select({ ...everything, eye });
  const seen = treeOf().select({ ...everything, eye, isInView });
  const namesOf = (patches) => patches.map(({ node }) => node.name);
  expect(namesOf(seen)).toEqual(namesOf(all.filter(({ node }) => isInView(node.box))));
  expect(seen.length).toBeLessThan(0.7 * all.length);

  for (const { node, tier } of all.filter(({ node }) => node.level < 5)) {
    const { left, near } = areaOf({ node });
    const cell = 0.5 * 2 ** node.level;
    const distances = Array.from({ length: 33 * 33 }, (_, i) =>
      Math.hypot(left + (i % 33) * cell - eye[0], near + Math.floor(i / 33) * cell - eye[2]),
    );
    expect(tier === 'far').toBe(Math.min(...distances) >= TIER_FADE.to);
  }
});

test('four times the view distance takes at most half as many patches and tiles again', () => {
  const [near, far] = [16_000, 64_000].map((viewDistance) => treeOf({ viewDistance }));
  const count = (tree) => tree.select({ ...everything, eye: [700, 50, 300] }).length;
  expect(count(far) / count(near)).toBeLessThan(1.5);
  expect(far.mostWanted / near.mostWanted).toBeLessThan(1.5);
});
