import { Option } from 'commander';
import { encode } from 'fast-png';
import { drawMap, MAP_SPANS, MAX_MAP_SIDE, type MapOptions, type WorldMap } from '../../index.ts';
import { WORLD_LIMIT } from '../../math/space.ts';
import { replaceFiles } from '../../node/files/replace-files.ts';
import { checkPngOutput } from '../output-file.ts';
import * as parse from '../parse.ts';
import { showProgress } from '../progress.ts';
import { openNamedWorld, report, type WorldFlags, worldCommand } from '../world-command.ts';

interface MapFlags extends WorldFlags, Pick<MapOptions, 'center' | 'span' | 'slice' | 'stratum' | 'marks'> {
  size?: parse.Size;
  output: string;
}

export const mapCommand = worldCommand('map')
  .description('draw a shaded map or a slice through the caves, with no GPU')
  .option('-o, --output <file>', 'the PNG file to write', 'map.png')
  .option('--center <x,z>', 'the middle of the map, in metres (default: the spawn)', parse.place)
  .option('--span <metres>', 'the length of its longer side', parse.numberFrom(1, MAP_SPANS.relief.most))
  .option('--size <WxH>', 'pixels (default: 768x768)', parse.sizeUpTo(MAX_MAP_SIDE))
  .option('--slice <y>', 'cut the world at this height', parse.numberFrom(-WORLD_LIMIT, WORLD_LIMIT))
  .addOption(new Option('--stratum <name>', "cut it at eye height over a stratum's floor").conflicts('slice'))
  .option('--no-marks', 'leave out the spawn, mouths, routes and scale bar')
  .action(async (name: string, flags: MapFlags) => {
    const { output, size, center, span, slice, stratum, marks } = flags;
    await checkPngOutput(output);
    const world = await openNamedWorld(name, flags);
    const onProgress = showProgress('Drawing');
    const { data, ...map } = drawMap(world, { ...size, center, span, slice, stratum, marks, onProgress });
    await replaceFiles(new Map([[output, encode({ width: map.width, height: map.height, data })]]));
    report(flags, { output, ...map }, `Wrote ${output}: ${caption(map)}`);
  });

function caption({ kind, span, center }: Omit<WorldMap, 'data'>): string {
  const [x, y, z] = center.map((metres) => Number(metres.toFixed(1)));
  return `${kind === 'slice' ? `slice at y = ${y}` : `${kind} map`}, ${span} m across, around ${x},${z}`;
}
