// The generated JSON Schema and op reference.
import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { defineWorld, heightOps, ops, presets } from 'karst';
import schema from 'karst/recipe.schema.json' with { type: 'json' };
import { describe, expect, test } from 'vitest';
import { referenceFiles } from '../scripts/reference-files.js';
import { NODES } from './engines/nodes.js';
import { RECIPES } from './engines/ops.js';

describe('what `npm run generate` writes', () => {
  const read = (file) => readFileSync(file, 'utf8').replaceAll('\r\n', '\n');
  const reference = read('docs/ops.md');

  test('is up to date', () => {
    for (const [file, text] of Object.entries(referenceFiles())) expect(read(file), file).toBe(text);
  });

  test('describes every op and every key', () => {
    for (const [family, builders] of Object.entries({ ops, heightOps })) {
      for (const name of Object.keys(builders)) expect(reference).toContain(`### ${family}.${name}\n`);
    }
    expect(reference).not.toMatch(/\| +\|$|undefined/m);
  });

  test('is in the package', () => {
    const [{ files }] = JSON.parse(
      execSync('npm pack --dry-run --json --ignore-scripts', { encoding: 'utf8' }),
    );
    expect(files.map(({ path }) => path)).toContain('recipe.schema.json');
  });
});

describe('the JSON Schema', () => {
  const validate = new Ajv({ strict: true }).compile(schema);
  const errorsIn = (recipe) => (validate(JSON.parse(JSON.stringify(recipe))) ? [] : validate.errors);
  const withOp = (op) => ({ ops: [{ op: 'terrain' }, op, { op: 'maze' }, { op: 'carve' }] });
  const withStratum = (stratum) => ({ strata: { layers: [{ name: 'a', ops: [], ...stratum }] } });

  test('accepts every preset, op and node', () => {
    const fields = Object.values(NODES).map((density) => ({ density }));
    for (const recipe of [...Object.values(presets), ...Object.values(RECIPES), ...fields]) {
      expect(errorsIn(recipe)).toEqual([]);
    }
  });

  test.each([
    { $schema: './node_modules/karst/recipe.schema.json', ops: [{ op: 'terrain' }] },
    { density: { nodes: [{ op: 'coordinate', axis: 1, origin: 0 }] } },
    withOp({ op: 'rooms', radius: [5, 9] }),
    withStratum({}),
  ])('and Karst both accept %j', (recipe) => {
    expect(errorsIn(recipe)).toEqual([]);
    expect(defineWorld(recipe).voxelSize).toBe(0.5);
  });

  test.each([
    ['a misspelt key', { ...withStratum({}), voxelSise: 1 }],
    ['a misspelt op', withOp({ op: 'romms' })],
    ['a misspelt setting', withOp({ op: 'rooms', raduis: [5, 9] })],
    ['a misspelt key of a stratum', withStratum({ hieght: 40 })],
    ['a misspelt choice', withStratum({ transition: 'soft' })],
    ['a height op among density ops', withOp({ op: 'landform' })],
    ['too large a value', withOp({ op: 'rooms', chance: 1.5 })],
    ['too small an end of a range', withOp({ op: 'rooms', radius: [0, 9] })],
    ['a range with one end', withOp({ op: 'rooms', radius: [5] })],
    ['a fraction of an octave', withOp({ op: 'terrain', height: [{ op: 'erosion', octaves: 2.5 }] })],
    [
      'a bad value deep inside',
      withOp({ op: 'merge', ops: [{ op: 'merge', ops: [{ op: 'fill', blend: -1 }] }] }),
    ],
    ['a stratum with no ops', withStratum({ ops: undefined })],
    ['a mask with no weight', withOp({ op: 'mask', ops: [] })],
    ['strata with no layers', { strata: {} }],
    ['a node with no arguments', { density: { nodes: [{ op: 'abs' }] } }],
  ])('and Karst both refuse %s', (_, recipe) => {
    expect(errorsIn(recipe)).not.toEqual([]);
    expect(() => defineWorld(recipe)).toThrow(/^recipe/);
  });
});
