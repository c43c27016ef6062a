// What a scanned set's file shows, by its name, as ambientCG and Poly Haven give them.

const WORDS = {
  color: 'base[_ -]?colou?r|colou?r|col(?:_0?1)?|diffuse|diff|albedo',
  normalGl: '(?:normal|nor|nrm)[_ -]?(?:open)?gl',
  normalDx: '(?:normal|nor|nrm)[_ -]?(?:dx|directx)',
  normal: 'normal|nor|nrm',
  /** Occlusion, roughness and metalness in one picture. */
  arm: 'arm|orm',
  roughness: 'roughness|rough|rgh',
  occlusion: 'ambient[_ -]?occlusion|occlusion|ao',
  height: 'displacement|disp|height',
  glow: 'emission|emissive',
};

export type MapKind = keyof typeof WORDS;

const KINDS = Object.keys(WORDS) as MapKind[];
const SIZE = String.raw`(?:[_ -]\d+k(?:[_-](?:jpg|png))?)?`;
const MAP = KINDS.map((kind) => `(?<${kind}>${WORDS[kind]})`).join('|');
const NAME = new RegExp(
  String.raw`^(?:(?<set>[^.].*?)${SIZE}[_ .-])??(?:${MAP})${SIZE}\.(?<format>jpe?g|png|webp|exr|tiff?)$`,
  'i',
);

export interface MapName {
  /** What the set's files have in common, without their size. It is empty for a name such as `albedo.jpg`. */
  readonly set: string;
  readonly kind: MapKind;
  /** Whether both Node and browsers decode its format. */
  readonly isReadable: boolean;
}

/** Reads the last part of a path or a URL. Returns nothing for a file that is not one of a set's maps. */
export function mapNameOf(file: string): MapName | undefined {
  const groups = NAME.exec(file.replace(/(?<=\.\w+)[?#][^/\\]*$/, '').replace(/.*[/\\]/, ''))?.groups;
  if (!groups) return undefined;
  const kind = KINDS.find((each) => groups[each]) as MapKind;
  return { set: groups.set ?? '', kind, isReadable: !/exr|tif/i.test(groups.format) };
}
