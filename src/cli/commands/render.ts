import { Option } from 'commander';
import { encode } from 'fast-png';
import { KarstError, type Pose, SHOTS, type Vec3, type World } from '../../index.ts';
import { checkReplaceable, replaceFiles } from '../../node/files/replace-files.ts';
import { MAX_PICTURE_SIDE } from '../../node/headless/headless-renderer.ts';
import { loadAssets, loadHdri, renderWorld } from '../../node/index.ts';
import { WEATHERS, type WeatherKind } from '../../three/particles/weathers.ts';
import { QUALITIES, type Quality } from '../../three/post/quality.ts';
import { checkPngOutput } from '../output-file.ts';
import * as parse from '../parse.ts';
import { showProgress } from '../progress.ts';
import { openNamedWorld, report, type WorldFlags, worldCommand } from '../world-command.ts';

interface RenderFlags extends WorldFlags {
  shot?: string;
  from?: Vec3;
  to?: Vec3;
  size: parse.Size;
  output: string;
  hour?: number;
  quality?: Quality;
  hdri?: string;
  weather?: WeatherKind;
  frames?: number;
  transcript?: string;
  assets?: string;
  tier?: 'near' | 'far';
  off?: Switch[];
}

/** Each is a setting of the view that is true unless it is switched off. */
export const SWITCHES = [
  'portals',
  'ground',
  'grass',
  'trees',
  'water',
  'torch',
  'props',
  'shadows',
  'farGround',
  'tiers',
  'sunPass',
  'weightSkip',
  'ssao',
  'bloom',
  'exposure',
] as const;
type Switch = (typeof SWITCHES)[number];

const DEFAULT_SIZE = '960x540';
const parseSize = parse.sizeUpTo(MAX_PICTURE_SIDE);

export const renderCommand = worldCommand('render')
  .description('draw a picture, with no window and no need for a GPU')
  .addOption(
    new Option(
      '--shot <name>',
      `a pose found from the world: ${SHOTS.join(', ')} (default: spawn)`,
    ).conflicts(['from', 'to']),
  )
  .option('--from <x,y,z>', 'where the camera stands, in metres', parse.point)
  .option('--to <x,y,z>', 'what it looks at', parse.point)
  .addOption(
    new Option('--size <WxH>', 'pixels').argParser(parseSize).default(parseSize(DEFAULT_SIZE), DEFAULT_SIZE),
  )
  .option('-o, --output <file>', 'the PNG file to write', 'karst.png')
  .option('--hour <hour>', 'the time of day, 0 to 24 (default: 15.5)', parse.numberFrom(0, 24))
  .addOption(new Option('--weather <kind>', 'what falls from the sky (default: clear)').choices(WEATHERS))
  .addOption(new Option('--hdri <file>', 'a .hdr or .exr panorama to light the world with').conflicts('hour'))
  .addOption(new Option('--quality <level>', 'how much a frame may cost (default: high)').choices(QUALITIES))
  .option('--frames <count>', 'frames to time, after one to warm up', parse.integerFrom(1, 10_000))
  .option('--transcript <file>', 'list what each frame draws in a text file, for diff-transcript')
  .option('--assets <folder>', 'scanned materials, in place of the built-in ones')
  .addOption(
    new Option('--tier <tier>', 'shade all ground as one tier, to measure its cost').choices(['near', 'far']),
  )
  .option('--off <a,b>', `what to switch off: ${SWITCHES.join(', ')}`, parse.namesFrom(SWITCHES))
  .action(async (name: string, flags: RenderFlags) => {
    const { size, output, transcript, hour, weather, frames, off = [] } = flags;
    await checkPngOutput(output);
    if (transcript !== undefined) await checkReplaceable(transcript);
    const turns: string[] = [];
    const materials = flags.assets === undefined ? undefined : await loadAssets(flags.assets);
    const hdri = flags.hdri === undefined ? undefined : await loadHdri(flags.hdri);
    const world = await openNamedWorld(name, flags);
    const pose = poseFrom(flags, world);

    const onProgress = showProgress('Building chunks');
    const switches = Object.fromEntries(off.map((name) => [name, false]));
    const { picture, ...cost } = await renderWorld(world, {
      ...size,
      ...switches,
      quality: flags.quality,
      pose,
      materials,
      tier: flags.tier,
      hour,
      hdri,
      weather,
      frames,
      onProgress,
      transcript: transcript === undefined ? undefined : (frame) => void turns.push(frame),
    });
    const files = new Map<string, Uint8Array | string>([[output, encode(picture)]]);
    if (transcript !== undefined) files.set(transcript, turns.join(''));
    await replaceFiles(files);

    const summary = `${cost.triangles.toLocaleString('en')} triangles in ${Math.round(cost.frameMs)} ms`;
    report(flags, { output, ...size, ...pose, ...cost }, `Wrote ${output}: ${summary} on ${cost.adapter}`);
  });

function poseFrom({ shot = 'spawn', from, to }: RenderFlags, world: World): Pose {
  if (!from && !to) return world.shot(shot);
  if (!from || !to) throw new KarstError('give both --from and --to, or neither');
  if (from.every((value, axis) => value === to[axis]))
    throw new KarstError('--from and --to are the same point');
  return { from, to };
}
