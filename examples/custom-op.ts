// Hoodoos on a dune field, from two ops of your own. Open it with `npx karst view examples/custom-op.ts`.
import { defineWorld, field, heightOp, heightOps, op, ops } from 'karst';

/** A height op sees only X and Z, so it runs once for each column. */
const dunes = heightOp(() => {
  const waves = field.stripes2({ wavelength: 70, salt: 'dunes' }, { x: 1, z: 0.3 });
  return { rise: waves.mul(2.5) };
});

/** An op returns graphs, which Karst compiles, bounds and sends to its workers as it does its own. */
function hoodoos({ spacing, radius, top }: { spacing: number; radius: number; top: number }) {
  return op(({ shape }) => {
    const fromAxis = field.cellular2({ wavelength: spacing, salt: 'hoodoos' }).mul(spacing);
    // Noise that is squashed along Y gives beds of harder and softer rock.
    const beds = field.fbm3({ wavelength: 40, stretch: 0.12, octaves: 3, salt: 'beds' });
    const taper = field.y.smoothstep(top, 0).mul(radius);
    const side = fromAxis.sub(taper.add(beds.mul(radius)).add(radius));
    const cap = field.y.sub(field.fbm2({ wavelength: 90, salt: 'caps' }).mul(top).add(top));
    return { shape: shape.min(side.smoothMax(cap, 2)) };
  });
}

const desert = heightOps.biomes({ biomes: [{ name: 'desert', ground: 'sand', height: [dunes] }] });

export default defineWorld({
  ops: [
    ops.terrain({ height: [heightOps.landform({ base: 6, hills: 6, mountains: 0, detail: 0 }), desert] }),
    hoodoos({ spacing: 60, radius: 3, top: 30 }),
    ops.fill({ blend: 3 }),
  ],
});
