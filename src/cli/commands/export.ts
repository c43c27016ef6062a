import path from 'node:path';
import { Option } from 'commander';
import { describeBytes } from '../../export/describe-bytes.ts';
import { GLB_RANGES } from '../../export/order.ts';
import { type Box, KarstError, PLANT_LAYERS, type World } from '../../index.ts';
import { WORLD_LIMIT } from '../../math/space.ts';
import {
  BAKE_DEFAULTS,
  EXPORT_PARTS,
  exportGlb,
  exportHeightmap,
  GLB_DEFAULTS,
  type GlbOptions,
  type HeightmapOptions,
} from '../../node/index.ts';
import * as parse from '../parse.ts';
import { showProgress } from '../progress.ts';
import { openNamedWorld, report, type WorldFlags, worldCommand } from '../world-command.ts';
import { TILE_OPTIONS, writeTiles } from './export-tiles.ts';

const FORMAT_NAMES = ['glb', '3dtiles', 'png16'] as const;
type FormatName = (typeof FORMAT_NAMES)[number];

export interface ExportFlags extends WorldFlags, GlbOptions, HeightmapOptions {
  box: Box;
  output: string;
  format?: FormatName;
}

interface Format {
  /** The endings of the outputs that are taken to be of this format. */
  readonly endings: readonly string[];
  /** The flags that it takes, beside those of all formats. */
  readonly flags: readonly string[];
  write(world: World, flags: ExportFlags): Promise<{ result: object; caption: string }>;
}

const COMMON_FLAGS = ['seed', 'json', 'box', 'output', 'format', 'only'];

const FORMATS: Record<FormatName, Format> = {
  glb: {
    endings: ['.glb'],
    flags: [...Object.keys(GLB_DEFAULTS), 'focus', 'origin', 'workers'],
    async write(world, { seed, json, output, format, ...options }) {
      const result = await exportGlb(world, output, { ...options, onProgress: showProgress('Exporting') });
      const { bytes, triangles, houses, plants } = result;
      const caption = `${describeBytes(bytes)}; ${triangles} triangles of ground and water, ${houses} houses, ${plants} plants`;
      return { result, caption };
    },
  },
  '3dtiles': {
    endings: [''],
    flags: [...Object.keys(BAKE_DEFAULTS), 'focus', 'location', 'queue', 'workers'],
    write: writeTiles,
  },
  png16: {
    endings: ['.png'],
    flags: ['spacing', 'size', 'range'],
    async write(world, { box, output, only = ['ground'], spacing, size, range }) {
      if (only.some((part) => part !== 'ground')) throw new KarstError('a heightmap holds only the ground');
      const onProgress = showProgress('Exporting');
      const result = await exportHeightmap(world, output, { box, spacing, size, range, onProgress });
      const lines = [
        `${result.width} × ${result.height} samples, with --spacing ${result.spacing} --range ${result.range}, as ${result.scaleFile} says`,
        ...(result.clamped > 0 ? [`${result.clamped} samples lie above or below the box or the range`] : []),
      ];
      return { result, caption: lines.join('\n') };
    },
  },
};

export const exportCommand = worldCommand('export')
  .description('write a box of a world as a GLB, 3D Tiles or a heightmap, with no GPU')
  .requiredOption('--box <x0,y0,z0,x1,y1,z1>', 'the part of the world to write, in metres', parse.box)
  .requiredOption('-o, --output <path>', 'where to write it')
  .addOption(new Option('--format <format>', "(default: by the output's name)").choices(FORMAT_NAMES))
  .option('--only <parts>', `some of ${EXPORT_PARTS.join(',')}`, parse.namesFrom(EXPORT_PARTS))
  .option('--plants <layers>', `some of ${PLANT_LAYERS.join(',')}`, parse.namesFrom(PLANT_LAYERS))
  .option('--meshopt', 'compress it with EXT_meshopt_compression')
  .option('--origin <x,y,z>', "the place that becomes the file's origin (default: 0,0,0)", parse.point)
  .option(
    '--workers <count>',
    'threads that mesh; 0 for none (default: by the cores)',
    parse.integerFrom(0, 64),
  )
  .option('--focus <x,y,z>', 'coarsen detail away from this point', parse.point)
  .optionsGroup('GLB:')
  .option(
    '--detail <factor>',
    `with --focus: how far detail reaches (default: ${GLB_DEFAULTS.detail})`,
    parse.numberFrom(...GLB_RANGES.detail),
  )
  .option(
    '--cave-distance <metres>',
    `with --focus: how far the strata reach (default: ${GLB_DEFAULTS.caveDistance})`,
    parse.numberFrom(...GLB_RANGES.caveDistance),
  )
  .option('--no-textures', 'use plain colours, for a smaller file')
  .option('--no-instancing', 'make each plant a node, for programs that lack EXT_mesh_gpu_instancing')
  .optionsGroup('Heightmap:')
  .option(
    '--spacing <x,z>',
    'metres between samples, or one number for both (default: a voxel)',
    parse.spacingFrom(0.001, WORLD_LIMIT),
  )
  .addOption(
    new Option('--size <WxH>', 'samples from face to face of the box')
      .argParser(parse.sizeUpTo(1_000_000))
      .conflicts('spacing'),
  )
  .option('--range <low,high>', 'the heights of the values 0 and 65535 (default: those found)', parse.range)
  .action(async (name: string, flags: ExportFlags) => {
    const { output } = flags;
    const format = formatOf(flags);
    checkFlags(format);
    const world = await openNamedWorld(name, flags);
    const { result, caption } = await FORMATS[format].write(world, flags);
    report(flags, { output, format, ...result }, `Wrote ${output}: ${caption}`);
  });

exportCommand.optionsGroup('3D Tiles:');
for (const option of TILE_OPTIONS) exportCommand.addOption(option);

function formatOf({ output, format }: ExportFlags): FormatName {
  const ending = path.extname(output).toLowerCase();
  const named = FORMAT_NAMES.find((name) => FORMATS[name].endings.includes(ending));
  // A bake checks for itself what its folder holds.
  if (format === '3dtiles' || (format && ending === '')) return format;
  if (named && named === (format ?? named)) return named;
  // This also keeps a slip from replacing a recipe or a save.
  const wanted = (format ? [format] : FORMAT_NAMES).map(
    (name) => `${FORMATS[name].endings[0] || 'nothing'} for ${name}`,
  );
  throw new KarstError(`the output ${output} must end in ${wanted.join(', or ')}`);
}

/** A flag of another format would otherwise be passed over in silence. */
function checkFlags(format: FormatName): void {
  const known = [...COMMON_FLAGS, ...FORMATS[format].flags];
  const stray = exportCommand.options.find((option) => {
    const name = option.attributeName();
    return exportCommand.getOptionValueSource(name) === 'cli' && !known.includes(name);
  });
  if (stray) throw new KarstError(`${stray.long} does not apply to --format ${format}`);
}
