import { field } from '../field/builders.ts';
import { KarstError, show } from '../math/error.ts';
import { suggest } from '../math/suggest.ts';
import { defineWorld, type Recipe } from './recipe.ts';

function valley(): Recipe {
  const mountains = field.fbm2({ wavelength: 3000, octaves: 2, salt: 'relief' }).smoothstep(-0.2, 0.5);
  const height = field
    .fbm2({ wavelength: 500, octaves: 6, gain: 0.45 })
    .mul(50)
    .add(field.ridged2({ wavelength: 1400, octaves: 7, salt: 'ridges' }).mul(600).mul(mountains));
  const above = field.y.sub(height);
  const sheet = (salt: string) => field.fbm3({ wavelength: 110, stretch: 0.5, octaves: 2, salt }).mul(55);
  const tunnels = field
    .length(sheet('a'), sheet('b'))
    .sub(4.5)
    .add(field.fbm3({ wavelength: 7, octaves: 2, salt: 'walls' }))
    .max(above.neg().sub(60));
  const daylight = above.smoothstep(-12, -2);
  const cover = above.smoothstep(-3, -1);
  const snow = field.y.smoothstep(330, 380);
  return defineWorld({
    density: above.smoothMax(tunnels.neg(), 3),
    materials: { grass: cover.mix(0, snow), snow: snow.mul(cover), limestone: cover.neg().add(1) },
    daylight,
  });
}

export const presets = { valley: valley() } as const;

export function presetNamed(name: string): Recipe {
  if (Object.hasOwn(presets, name)) return presets[name as keyof typeof presets];
  throw new KarstError(`there is no preset ${show(name)}; ${suggest(name, Object.keys(presets))}`);
}
