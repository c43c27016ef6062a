import { KarstError, show } from '../../math/error.ts';
import { checkRange, checkSwitch } from '../../math/options.ts';
import { Hdri } from './hdri.ts';

/** How a view is lit. */
export interface LightSettings {
  /** Whether anything keeps the sun off anything else. The default is true. */
  readonly shadows?: boolean;
  /** Whether a pass finds the ground's sun and depth before the frame. It does by default, and changes only the cost. */
  readonly sunPass?: boolean;
  /** The share of the sky that clouds cover in fair weather, 0 to 1. The default is 0.35. */
  readonly clouds?: number;
  /** A factor on haze and mist, 0 to 20. The default is 1. */
  readonly haze?: number;
  /** A photograph to light the world with, from `readHdri`. It takes the place of the sky, `hour` and `clouds`. */
  readonly hdri?: Hdri;
}

export const LIGHT_OPTIONS = ['shadows', 'sunPass', 'clouds', 'haze', 'hdri'];

export type CheckedLightSettings = Required<Omit<LightSettings, 'hdri'>> & Pick<LightSettings, 'hdri'>;

export function checkLight({
  shadows = true,
  sunPass = true,
  clouds = 0.35,
  haze = 1,
  hdri,
}: LightSettings): CheckedLightSettings {
  if (hdri !== undefined && !(hdri instanceof Hdri)) {
    throw new KarstError(
      `hdri is ${show(hdri)}; it must be what \`await readHdri(bytes)\` or \`await loadHdri(file)\` gives`,
    );
  }
  return {
    shadows: checkSwitch('shadows', shadows),
    sunPass: checkSwitch('sunPass', sunPass),
    clouds: checkRange('clouds', clouds, 0, 1),
    haze: checkRange('haze', haze, 0, 20),
    hdri,
  };
}
