// Tells the files of a batch that are to be opened from those that only go with one.
import type { Batch } from './drops.ts';

/** In the order in which they are opened: a world, then what goes into it. */
const ENDINGS = {
  save: ['.karst'],
  recipe: ['.json'],
  heightmap: ['.png', '.raw', '.r16', '.hgt', '.tif', '.tiff'],
  light: ['.hdr', '.exr'],
  model: ['.glb', '.gltf'],
};
export type Kind = keyof typeof ENDINGS;

const KINDS = Object.keys(ENDINGS) as Kind[];
const WORLDS: readonly Kind[] = ['save', 'recipe', 'heightmap'];
/** What may be a model's texture or notes, though it has a kind of its own. */
const BESIDE_A_MODEL = /\.(png|json|tiff?)$/i;

interface Sorted {
  readonly wanted: readonly { kind: Kind; path: string }[];
  readonly problems: string[];
}

export function sortBatch(batch: Batch): Sorted {
  const paths = [...batch.keys()];
  const known = KINDS.flatMap((kind) =>
    paths
      .filter((path) => ENDINGS[kind].some((ending) => path.toLowerCase().endsWith(ending)))
      .map((path) => ({ kind, path })),
  );
  const hasModel = known.some(({ kind }) => kind === 'model');
  const isScaleFile = (path: string): boolean => /\.png\.json$/i.test(path) && batch.has(path.slice(0, -5));
  const wanted = known.filter(({ path }) => !isScaleFile(path) && !(hasModel && BESIDE_A_MODEL.test(path)));

  const worlds = wanted.filter(({ kind }) => WORLDS.includes(kind)).map(({ path }) => path);
  if (worlds.length > 1)
    return { wanted: [], problems: [`${listed(worlds)} would each be the world; open one at a time`] };
  // Beside a model lie its buffers and pictures, under any name.
  const strays = hasModel ? [] : paths.filter((path) => !known.some((each) => each.path === path));
  const endings = Object.values(ENDINGS).flat().join(', ');
  return {
    wanted,
    problems: strays.length > 0 ? [`cannot open ${listed(strays)}: the studio takes ${endings}`] : [],
  };
}

const MOST_NAMED = 4;

function listed(paths: readonly string[]): string {
  const more = paths.length > MOST_NAMED ? [`${paths.length - MOST_NAMED} more`] : [];
  return new Intl.ListFormat('en-GB').format([...paths.slice(0, MOST_NAMED), ...more]);
}
