import { Option } from 'commander';
import { BYTE_ORDERS, HEIGHT_UNITS } from '../../import/options.ts';
import { KarstError, openWorld } from '../../index.ts';
import { checkReplaceable, replaceFiles } from '../../node/files/replace-files.ts';
import { type ImportedMap, type ImportOptions, importHeightmap } from '../../node/index.ts';
import { MAP_SPACINGS, MAX_MAP_SAMPLES } from '../../world/heights/heightmap.ts';
import { spawnIfAny } from '../../world/map/draw-map.ts';
import * as parse from '../parse.ts';
import { showProgress } from '../progress.ts';
import { command, report, type WorldFlags } from '../world-command.ts';

interface ImportFlags extends WorldFlags, Omit<ImportOptions, 'size'> {
  size?: parse.Size;
  output: string;
}

const parseHeight = parse.numberFrom(-10_000, 10_000);

export const importCommand = command('import')
  .description('make a recipe whose landform is a heightmap')
  .argument('<heightmap>', 'a .png, .raw, .r16, .hgt or .tif file')
  .option('-o, --output <file>', 'the JSON recipe to write', 'world.json')
  .option(
    '--spacing <x,z>',
    'metres between columns and between rows, or one number for both',
    parse.spacingFrom(...MAP_SPACINGS),
  )
  .option(
    '--range <low,high>',
    'the heights of the lowest and highest possible values, in metres',
    parse.range,
  )
  .option(
    '--size <WxH>',
    'the columns and rows of a RAW file that is not square',
    parse.sizeUpTo(MAX_MAP_SAMPLES),
  )
  .addOption(
    new Option('--byte-order <order>', "a RAW file's (default: the one that gives smooth land)").choices(
      BYTE_ORDERS,
    ),
  )
  .addOption(
    new Option('--height-unit <unit>', "what a GeoTIFF's heights are in (default: what it says)").choices(
      Object.keys(HEIGHT_UNITS),
    ),
  )
  .option('--photo <file>', 'an aerial photograph of the same area, which places forest, scree and snow')
  .option('--water <y>', 'the height of lakes and the sea, or "none" (default: from the map)', (text) =>
    text === 'none' ? text : parseHeight(text),
  )
  .option('--tree-line <y>', 'the height at which forest ends (default: from the map)', parseHeight)
  .option('--seed <seed>', 'the seed to find the spawn for; the recipe is the same for all')

  .action(async (file: string, { output, seed, json, size, ...options }: ImportFlags) => {
    if (!/\.json$/i.test(output)) throw new KarstError(`the recipe is JSON, so ${output} must end in .json`);
    await checkReplaceable(output);
    const onProgress = showProgress('Importing');
    onProgress(0);
    const { recipe, ...found } = await importHeightmap(file, {
      ...options,
      size: size && [size.width, size.height],
    });
    const spawn = spawnIfAny(openWorld(recipe, { seed })) ?? null;
    await replaceFiles(new Map([[output, `${JSON.stringify(recipe, null, 2)}\n`]]));
    onProgress(1);
    const water = recipe.water ?? null;
    report({ json }, { output, ...found, water, spawn }, `Wrote ${output}: ${caption(found, water)}`);
  });

function caption(
  { size, spacing, heights, voids, treeLine, notes }: Omit<ImportedMap, 'recipe'>,
  water: number | null,
): string {
  const round = (metres: number): number => Number(metres.toPrecision(4));
  return [
    `${size.join(' × ')} samples, ${spacing.map(round).join(' × ')} m apart, from ${heights.map(round).join(' to ')} m high`,
    `${water === null ? 'No water' : `Water at ${water} m`}; tree line at ${treeLine} m${voids > 0 ? `; ${voids} samples with no data filled` : ''}`,
    ...notes,
  ].join('\n');
}
