import type { PlantsInput } from './recipe.ts';

const STONY = ['grass', 'soil', 'sand', 'rock'] as const;

/** The plants of `valley`: flowering meadows and leafy woods on its floor, and conifers up to the tree line. */
export const ALPINE: PlantsInput = {
  forest: { share: 0.62, treeLine: 400, meadowLine: 50 },
  species: [
    { name: 'beech', height: [13, 22], forest: 95, edge: 20, altitude: [-100, 150], drifts: 330 },
    { name: 'spruce', height: [13, 27], forest: 62, edge: 55, open: 0.5 },
    { name: 'pine', height: [15, 23], forest: 50, edge: 8, drifts: 240 },
    { name: 'fir', height: [17, 30], forest: 80, edge: 5 },
    { name: 'birch', height: [9, 16], forest: 6, edge: 45, open: 1.6, altitude: [-100, 260], drifts: 120 },
    { name: 'oak', height: [10, 17], edge: 10, open: 0.9, altitude: [-100, 130], slope: [0, 0.6] },

    { name: 'sapling', model: 'spruce', height: [1.5, 5.5], forest: 40, edge: 110, open: 2, drifts: 50 },
    { name: 'hazel', height: [1.4, 3.6], forest: 30, edge: 170, open: 9, altitude: [-100, 220], drifts: 45 },
    { name: 'juniper', height: [0.8, 2.2], edge: 70, open: 45, altitude: [120, 480], drifts: 70 },
    { name: 'boulder', height: [0.4, 1.9], forest: 34, edge: 26, open: 16, ground: STONY, drifts: 60 },

    { name: 'fern', height: [0.45, 0.95], forest: 5000, edge: 1000, drifts: 9 },
    { name: 'bilberry', height: [0.2, 0.45], forest: 12_000, edge: 4000, drifts: 13 },
    { name: 'reed', height: [0.6, 1.2], edge: 20_000, open: 20_000, ground: ['sand'], drifts: 22 },
    { name: 'buttercup', height: [0.32, 0.56], edge: 2000, open: 11_000, drifts: 19 },
    { name: 'daisy', height: [0.34, 0.58], edge: 2000, open: 7000, drifts: 12 },
    { name: 'bellflower', height: [0.4, 0.75], edge: 3000, open: 2200, drifts: 9 },
    { name: 'stone', height: [0.06, 0.28], forest: 500, edge: 300, open: 160, ground: STONY, drifts: 11 },
  ],
};
