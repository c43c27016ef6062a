// The eight kinds of place, each a stack of ops. Those that carve need rock or terrain before them.
import { heightOps } from '../heights/catalogue.ts';
import { ops } from '../ops/catalogue.ts';
import type { Op } from '../ops/op.ts';

/** The eight kinds of place. Each gives a stack of ops, for a recipe or a stratum. */
export const archetypes = {
  /** Terraced uplands, meadows and dunes, with rock that overhangs their slopes. */
  surface: (): Op[] => [
    ops.terrain({
      height: [
        heightOps.landform({
          base: 13,
          hills: 14,
          mountains: 140,
          wavelength: 620,
          lowlands: 0.3,
          detail: 1.6,
        }),
        heightOps.biomes({
          size: 350,
          biomes: [
            { name: 'meadow', moisture: [0.2, 1], relief: [0, 0.5] },
            { name: 'mesa', moisture: [0.2, 1], height: [heightOps.terrace({ step: 10, hardness: 0.7 })] },
            { name: 'badland', ground: 'sand', height: [heightOps.bedding({ period: 7, depth: 0.9 })] },
          ],
        }),
      ],
    }),
    ops.overhangs({ reach: 7, wavelength: 26, slope: 0.3 }),
  ],

  /** Chambers joined by winding tunnels, with pits, chimneys and crawlways. */
  tunnels: (): Op[] => [
    ops.rooms({ hubRadius: 19, heightRatio: 0.62, radius: [7, 16] }),
    ops.pits(),
    ops.chimneys(),
    ops.worms(),
    ops.carve(),
    ops.columns({ most: 6 }),
    ops.perRoom({
      chance: 0.6,
      pool: [
        { ops: [ops.arches()] },
        { ops: [ops.domes()] },
        { ops: [ops.pinches()] },
        { ops: [ops.shelves()] },
      ],
    }),
    ops.perRoom({ pool: [{ ops: [ops.floorFill()] }] }),
    ops.roughness(),
  ],

  /** Wide, smooth-walled chambers and channels, made to stand half full of water. */
  flooded: (): Op[] => [
    ops.rooms({
      radius: [10, 20],
      spacing: 44,
      chance: 0.7,
      hubRadius: 30,
      heightRatio: 0.8,
      tunnelRadius: [3.5, 5.5],
      sunken: 5,
    }),
    ops.carve(),
    ops.columns({ most: 3, size: [0.9, 1.8] }),
    ops.grooves(),
    ops.roughness({ depth: 0.6, wavelength: 5 }),
  ],

  /** A low void without end, held up by pillars. */
  plain: (): Op[] => [
    ops.hall(),
    ops.carve(),
    ops.pillars(),
    ops.roughen(),
    ops.fill({ blend: 3 }),
    ops.roughness({ depth: 0.6 }),
  ],

  /** A tall hall under a jagged roof, overgrown with crystals. */
  crystal: (): Op[] => [
    ops.hall({ height: 24, hang: 13, wavelength: 17, undulation: 1.2 }),
    ops.carve(),
    ops.roughness({ depth: 0.8, style: 'ridged', wavelength: 6 }),
    ops.crystals(),
  ],

  /** Storeys of straight corridors. */
  maze: (): Op[] => [
    ops.maze(),
    ops.roughen({ amplitude: 0.45, wavelength: 4, stretch: 0.5 }),
    ops.carve({ blend: 0.5 }),
  ],

  /** Deep wells, with ledges and cross-tunnels. */
  shafts: (): Op[] => [
    ops.shafts(),
    ops.roughen({ amplitude: 0.9, wavelength: 4, stretch: 2.5 }),
    ops.carve({ blend: 0.5 }),
  ],

  /** Islands that float in the air. */
  islands: (): Op[] => [
    ops.air(),
    ops.islands(),
    ops.roughen({ amplitude: 2.2, wavelength: 14, stretch: 1.6 }),
    ops.fill(),
  ],
};
