// The look of each finish, in each of the palettes that a house's style chooses among.
import { Color, DataTexture, FloatType, RGBAFormat } from 'three/webgpu';
import { hashText, toUnit } from '../../math/hash.ts';
import { FINISHES, type Finish } from '../../world/houses/mason.ts';
import { PATTERN_NAMES, PATTERNS, type PatternName } from './patterns.ts';

export const PALETTE_COUNT = 32;
export const TEXELS_PER_FINISH = 3;

/** A pattern, and the two sRGB colours that it blends between. */
type Look = readonly [pattern: PatternName, first: number, second: number];

interface Looks {
  readonly choices: readonly Look[];
  readonly roughness?: number;
  /** How much light it gives off, as a factor on its colour. */
  readonly glow?: number;
  /** Finishes with one of these make the same choice. */
  readonly matches?: Finish;
}

const LOOKS: Readonly<Record<Finish, Looks>> = {
  plaster: {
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
    choices: [
      ['rubble', 0x8b8880, 0xa09480],
      ['rubble', 0x9c907a, 0xb3a181],
      ['rubble', 0x807e7a, 0x968a7a],
    ],
  },
  dressed: {
    matches: 'stone',
    choices: [
      ['daub', 0xa9a394, 0x837e72],
      ['daub', 0xbaac8e, 0x948770],
      ['daub', 0x9e988c, 0x79746a],
    ],
  },
  flags: { choices: [['slabs', 0x77736b, 0x8a8070]], roughness: 0.75 },
  timber: {
    choices: [
      ['grain', 0x4a3626, 0x5a4330],
      ['grain', 0x3a2e25, 0x4a3b2e],
      ['grain', 0x5c3828, 0x6a4632],
    ],
  },
  wood: { choices: [['grain', 0x7d5a38, 0x8f6c45]], roughness: 0.65 },
  planks: {
    choices: [
      ['planks', 0x84623f, 0x98764e],
      ['planks', 0x7a5c42, 0x8b6e50],
    ],
    roughness: 0.65,
  },
  boards: {
    choices: [
      ['planks', 0x6f543b, 0x84694b],
      ['planks', 0x756a5c, 0x8a7a64],
      ['planks', 0x7b4032, 0x8a4e3a],
    ],
  },
  paint: {
    choices: [
      ['planks', 0x41604a, 0x4b6a50],
      ['planks', 0x456078, 0x506b80],
      ['planks', 0x7c3a30, 0x86463a],
      ['planks', 0x6b4c31, 0x77583a],
      ['planks', 0x66807a, 0x728a80],
    ],
    roughness: 0.6,
  },
  tiles: {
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
  clay: { choices: [['daub', 0xb0683e, 0x84492e]], roughness: 0.5 },
  iron: { choices: [['daub', 0x2a2725, 0x171514]], roughness: 0.6 },
  leaves: { choices: [['specks', 0x35522a, 0x4d6c32]] },
  petals: {
    choices: [
      ['specks', 0x3c5a2c, 0xc2302c],
      ['specks', 0x3c5a2c, 0xd0689a],
      ['specks', 0x3c5a2c, 0xe0b840],
    ],
  },
  pane: { choices: [['daub', 0xb0a48c, 0x8a7c64]], roughness: 1 },
  glow: { choices: [['specks', 0xff5a14, 0xffb050]], glow: 2.5 },
};

/**
 * A row for each palette. A finish's texels are its first colour and its pattern's layer; its second colour and the
 * tiles to a metre; and its roughness and glow.
 */
export function createPaletteTexture(): DataTexture {
  const values = Array.from({ length: PALETTE_COUNT }, (_, palette) =>
    FINISHES.flatMap((finish) => {
      const { choices, roughness = 0.9, glow = 0, matches = finish } = LOOKS[finish];
      const [pattern, first, second] =
        choices[Math.floor(toUnit(hashText(matches, palette)) * choices.length)];
      return [
        [...new Color(first), PATTERN_NAMES.indexOf(pattern)],
        [...new Color(second), 1 / PATTERNS[pattern].metres],
        [roughness, glow, 0, 0],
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
