import { defineWorld, field, heightOps, op, ops } from 'karst';

/** Every 512 m, out of sight overhead, so that some distant columns stay voxels. */
const [x, z] = [field.x, field.z].map((axis) =>
  axis
    .mul(1 / 512)
    .fract()
    .sub(0.375)
    .mul(512),
);
const balloons = field.length(x, field.y.sub(900), z).sub(20);

/** Voxels lie nearly as far above or below the height stack as the finest patches allow. */
const swell = field.fbm2({ wavelength: 300, octaves: 1 }).mul(30).clamp(-0.95, 0.95);

const terrain = ops.terrain({
  height: [heightOps.landform({ base: 10, hills: 40, mountains: 160, wavelength: 900 })],
  rockLine: 70,
  snowLine: 110,
});

/** Hills with lakes, rock and snow, which far ground can draw exactly. */
export const lakeland = defineWorld({ water: 10, ops: [terrain] });

/** The same hills, made to open the widest gaps between voxels and patches. */
export const mismatched = defineWorld({
  ops: [terrain, op(({ density }) => ({ density: density.add(swell).min(balloons) }))],
});
