import { expect, test } from 'vitest';
import { dig } from '../../../test/support/random-edits.ts';
import { openWorld, ops } from '../../index.ts';
import { layersOf } from '../materials/catalogue.ts';
import { Furnisher } from './furnish.ts';
import { mergeGlows } from './merge-glows.ts';

const hall = { name: 'hall', ops: [ops.hall(), ops.carve()], props: { stalagmites: 20, mushrooms: 10 } };
const open = () => openWorld({ strata: { layers: [hall] } });

/** The props and glows of 64 m square of the hall, far from the origin. */
function furnish(world) {
  const furnisher = new Furnisher(world, layersOf({}));
  const keys = Array.from({ length: 48 }, (_, i) => ({
    x: 6e5 + (i & 3),
    y: -4 + (i >> 4),
    z: (i >> 2) & 3,
    level: 0,
  }));
  const chunks = keys.map((key) => ({ key, mesh: world.meshChunk(key) })).filter(({ mesh }) => mesh);
  return {
    props: chunks.flatMap((chunk) => furnisher.propsOn(chunk)),
    glows: mergeGlows(chunks.flatMap((chunk) => furnisher.glowsOn(chunk, []))),
  };
}

test('props stand on floors and hang from ceilings, about as many as asked for, and a dig takes only its own', () => {
  const world = open();
  const { props } = furnish(world);
  for (const { foot, height } of props) {
    const [behind, before] = [-0.1, 0.1].map((by) =>
      world.density(foot.x, foot.y + by * Math.sign(height), foot.z),
    );
    expect([behind < 0, before > 0]).toEqual([true, true]);
  }
  const per100 = (kind, sign) =>
    props.filter((prop) => prop.kind === kind && prop.height * sign > 0).length / 40.96;
  const shares = [per100('stalagmites', 1) / 20, per100('stalagmites', -1) / 40, per100('mushrooms', 1) / 10];
  expect(shares.filter((share) => share < 0.5 || share > 1.5)).toEqual([]);
  expect(per100('mushrooms', -1)).toBe(0);

  const { foot } = props[0];
  world.edit(dig(foot.toArray(), 1));
  const beyond = (metres) => (prop) => prop.foot.distanceTo(foot) > metres;
  const after = furnish(world).props;
  expect(after.every(beyond(2))).toBe(true);
  expect(after.filter(beyond(6))).toEqual(props.filter(beyond(6)));
});

test('a crystal that four chunks share is one light, at its middle', () => {
  const world = open();
  const center = [16 * 6e5 + 32, world.strata[0].footing + 4, 32];
  world.edit({ op: 'fill', shape: 'sphere', center, radius: 1.5, material: 'crystal' });
  const { glows } = furnish(world);
  expect(glows).toHaveLength(1);
  expect(Math.hypot(...glows[0].position.toArray().map((at, axis) => at - center[axis]))).toBeLessThan(0.2);
});
