// The parts of the studio's design tools that need no page.
import { randomBytes } from 'node:crypto';
import { deflateSync, inflateSync } from 'node:zlib';
import * as karst from 'karst';
import { defineWorld, field, heightOps, openWorld, ops, presets } from 'karst';
import { describe, expect, test } from 'vitest';
import { keysOf, kindsIn, opOf, RECIPE, starterOf } from '../studio/design/schema.ts';
import { moduleOf } from '../studio/design/source.ts';
import { keepPlace } from '../studio/play/keep-place.ts';
import { fragmentOf, recipeIn } from '../studio/share/fragment.ts';
import { hills, plain } from './support/recipes.ts';

test('a copied module makes the very recipe that it was copied from', () => {
  const named = defineWorld({ strata: { layers: [{ name: `it's "\\ ${'$'}{x}\n`, ops: [] }] } });
  for (const recipe of [...Object.values(presets), hills, named]) {
    const body = moduleOf(recipe).replace(
      /^import (.*) from 'karst';\s+export default/,
      'const $1 = karst; return',
    );
    expect(new Function('karst', body)(karst)).toEqual(recipe);
  }
  expect(moduleOf(presets.valley)).toContain('heightOps.bedrock({ level: 12 }),\n');
});

test('every op that the panel offers starts as its builder would make it', () => {
  const stack = Object.fromEntries(keysOf(RECIPE)).ops;
  const terrain = kindsIn(stack).find((kind) => opOf(kind) === 'terrain');
  const unoffered = [];
  for (const list of [stack, Object.fromEntries(keysOf(terrain)).height]) {
    for (const kind of kindsIn(list)) {
      const { op, ...settings } = starterOf(kind, 'name') ?? {};
      if (op) expect({ ops, heightOps }[list.family][op](settings)).toEqual({ op, ...settings });
      else unoffered.push(opOf(kind));
    }
  }
  expect(unoffered.sort()).toEqual(['custom', 'heightmap', 'mask']);
});

describe("a link's fragment", () => {
  const packed = (text) => `#recipe=${deflateSync(text).toString('base64url')}`;

  test('is JSON that zlib inflates', async () => {
    const fragment = await fragmentOf(presets.valley);
    const json = inflateSync(Buffer.from(fragment.replace('#recipe=', ''), 'base64url'));
    expect(JSON.parse(json)).toEqual(presets.valley);
    expect(await recipeIn(packed(json))).toEqual(presets.valley);
    expect(await recipeIn('#top')).toBeUndefined();
  });

  test('is refused if it is cut short, too long, or inflates too far', async () => {
    const fragment = packed(JSON.stringify(hills));
    for (const cut of [1, 4, 40]) await expect(recipeIn(fragment.slice(0, -cut))).rejects.toThrow('damaged');
    const [noise, spaces] = [randomBytes(50_000).toString('hex'), ' '.repeat(3e6)];
    for (const samples of [noise, spaces]) {
      expect(await fragmentOf({ samples })).toBeUndefined();
      await expect(recipeIn(packed(JSON.stringify({ samples })))).rejects.toThrow('too large');
    }
  });
});

describe('when the world is swapped', () => {
  const land = (base) =>
    openWorld({
      ops: [ops.terrain({ height: [heightOps.landform({ base, hills: 0, mountains: 0, detail: 0 })] })],
    });
  const heightAfter = (y, isFlying, last, next) => {
    const { from, to } = keepPlace({ from: [3, y, 4], to: [3, y - 1, 9], isFlying }, last, next);
    expect(to.map((metres, axis) => metres - from[axis])).toEqual(
      [0, -1, 5].map((step) => expect.closeTo(step)),
    );
    return from[1];
  };

  test('a walker rises and sinks with the ground, and a flier moves only if it would bury them', () => {
    expect(heightAfter(11.65, false, land(10), land(900))).toBeCloseTo(901.65, 1);
    expect(heightAfter(11.65, false, land(10), land(-50))).toBeCloseTo(-48.35, 1);
    expect(heightAfter(40, true, land(10), land(30))).toBe(40);
    expect(heightAfter(40, true, land(10), land(90))).toBeCloseTo(120);
    expect(heightAfter(-5, true, land(10), land(90))).toBe(-5);
  });

  test('a world with no terrain leaves nobody in rock', () => {
    const raised = openWorld({ density: field.y.sub(20) });
    for (const isFlying of [false, true])
      expect(heightAfter(1.65, isFlying, openWorld(plain), raised)).toBeGreaterThan(21);
  });
});
