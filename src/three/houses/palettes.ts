// The look of each finish, in each of the palettes that a house's style chooses among.
import { Color, DataTexture, FloatType, RGBAFormat } from 'three/webgpu';
import { hashText, toUnit } from '../../math/hash.ts';
import { FINISHES, type Finish } from '../../world/houses/craft/mason.ts';
import { PATTERN_NAMES, PATTERNS, type PatternName } from './patterns.ts';

export const PALETTE_COUNT = 32;
export const TEXELS_PER_FINISH = 3;

/** A pattern, and the two sRGB colours that it blends between. */
type Look = readonly [pattern: PatternName, first: number, second: number];

interface Looks {
  readonly choices: readonly Look[];
  readonly roughness?: number;
  /** How strongly stains show on it, from 0 to 1. */
  readonly weathering?: number;
  /** How much light it gives off, as a factor on its colour. */
  readonly glow?: number;
  /** Finishes with one of these make the same choice. */
  readonly matches?: Finish;
}

const LOOKS: Readonly<Record<Finish, Looks>> = {
  plaster: {
    weathering: 0.42,
    choices: [
      ['daub', 0xe2dac6, 0xcfc4aa],
      ['daub', 0xdfd9cc, 0xc9c2b2],
      ['daub', 0xdcc596, 0xc9ae7c],
      ['daub', 0xe0d2b0, 0xd0bd98],
      ['daub', 0xd6b59c, 0xc29f86],
    ],
  },
  limewash: { choices: [['daub', 0xe0d6c0, 0xd0c3a8]] },
  stone: {
    weathering: 0.6,
    choices: [
      ['rubble', 0x8b8880, 0xa09480],
      ['rubble', 0x9c907a, 0xb3a181],
      ['rubble', 0x807e7a, 0x968a7a],
    ],
  },
  dressed: {
    weathering: 0.7,
    matches: 'stone',
    choices: [
      ['daub', 0xa9a394, 0x837e72],
      ['daub', 0xbaac8e, 0x948770],
      ['daub', 0x9e988c, 0x79746a],
    ],
  },
  flags: { weathering: 0.5, choices: [['slabs', 0x77736b, 0x8a8070]], roughness: 0.75 },
  timber: {
    choices: [
      ['grain', 0x54422f, 0x66513a],
      ['grain', 0x40362c, 0x52463a],
      ['grain', 0x5c4030, 0x6c503a],
    ],
  },
  wood: { choices: [['grain', 0x7e6446, 0x927855]], roughness: 0.65 },
  planks: {
    choices: [
      ['planks', 0x886f50, 0x9c8460],
      ['planks', 0x7c6850, 0x907c62],
    ],
    roughness: 0.65,
  },
  staves: { choices: [['staves', 0x7e6448, 0x927858]], roughness: 0.65 },
  sawn: { choices: [['daub', 0xc0a478, 0x8e7450]] },
  boards: {
    weathering: 0.5,
    choices: [
      ['planks', 0x6f543b, 0x84694b],
      ['planks', 0x756a5c, 0x8a7a64],
      ['planks', 0x7b4032, 0x8a4e3a],
    ],
  },
  paint: {
    choices: [
      ['staves', 0x41604a, 0x4b6a50],
      ['staves', 0x456078, 0x506b80],
      ['staves', 0x7c3a30, 0x86463a],
      ['staves', 0x6b4c31, 0x77583a],
      ['staves', 0x66807a, 0x728a80],
    ],
    roughness: 0.6,
  },
  tiles: {
    weathering: 0.75,
    choices: [
      ['tiles', 0x9e5538, 0x74432f],
      ['tiles', 0xa8633f, 0x854a34],
      ['tiles', 0x834b38, 0x5f4236],
      ['slates', 0x565b62, 0x6a6a68],
      ['slates', 0x6e5f4e, 0x575048],
    ],
    roughness: 0.72,
  },
  thatch: {
    weathering: 0.85,
    choices: [
      ['straw', 0xa58b58, 0x84704a],
      ['straw', 0x8c7a58, 0x6c6046],
    ],
    roughness: 1,
  },
  cloth: {
    choices: [
      ['weave', 0x8a3a30, 0x5c2622],
      ['weave', 0x44587a, 0x2c3a54],
      ['weave', 0x5d6e44, 0x3d4a30],
    ],
    roughness: 1,
  },
  linen: { choices: [['weave', 0xd2c8b0, 0xcfc4aa]] },
  sacking: { choices: [['weave', 0xa8946c, 0xa08c66]], roughness: 1 },
  clay: { choices: [['daub', 0xb07c54, 0x7c5a40]], roughness: 0.5 },
  iron: { choices: [['daub', 0x2a2725, 0x171514]], roughness: 0.6 },
  leaves: { choices: [['specks', 0x35522a, 0x4d6c32]] },
  petals: {
    choices: [
      ['specks', 0x3c5a2c, 0xc2302c],
      ['specks', 0x3c5a2c, 0xd0689a],
      ['specks', 0x3c5a2c, 0xe0b840],
    ],
  },
  pane: { choices: [['daub', 0x948a76, 0x6c6250]], roughness: 1 },
  glow: { choices: [['specks', 0xe03c0a, 0xff9a38]], glow: 1.2 },
};

export interface FinishLook extends Required<Pick<Looks, 'roughness' | 'weathering' | 'glow'>> {
  readonly pattern: PatternName;
  /** The sRGB colours that the pattern blends between. */
  readonly first: number;
  readonly second: number;
}

export function lookOf(finish: Finish, palette: number): FinishLook {
  const { choices, roughness = 0.9, glow = 0, weathering = 0.2, matches = finish } = LOOKS[finish];
  const [pattern, first, second] = choices[Math.floor(toUnit(hashText(matches, palette)) * choices.length)];
  return { pattern, first, second, roughness, glow, weathering };
}

/**
 * A row for each palette. A finish's texels are its first colour and its pattern's layer; its second colour and the
 * tiles to a metre; and its roughness, glow and weathering.
 */
export function createPaletteTexture(): DataTexture {
  const values = Array.from({ length: PALETTE_COUNT }, (_, palette) =>
    FINISHES.flatMap((finish) => {
      const { pattern, first, second, roughness, glow, weathering } = lookOf(finish, palette);
      return [
        [...new Color(first), PATTERN_NAMES.indexOf(pattern)],
        [...new Color(second), 1 / PATTERNS[pattern].metres],
        [roughness, glow, weathering, 0],
      ].flat();
    }),
  );
  const width = TEXELS_PER_FINISH * FINISHES.length;
  const texture = new DataTexture(
    new Float32Array(values.flat()),
    width,
    PALETTE_COUNT,
    RGBAFormat,
    FloatType,
  );
  texture.needsUpdate = true;
  return texture;
}
