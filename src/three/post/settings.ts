import { checkRange, checkSwitch } from '../../math/options.ts';
import { checkQuality, DEFAULT_QUALITY, type Quality } from './quality.ts';

/** How a frame is finished. */
export interface PostSettings {
  /** How much a frame may cost. The default is `'high'`. */
  readonly quality?: Quality;
  /** With false, the picture gets the renderer's own tone mapping, and no effect that is not asked for by name. */
  readonly post?: boolean;
  /** Whether creases and the ground around things darken. They do from `'medium'` up. */
  readonly ssao?: boolean;
  /** Whether bright things glow. They do from `'medium'` up. */
  readonly bloom?: boolean;
  /** Whether the picture adapts to the dark and to the light, as an eye does. The default is true. */
  readonly exposure?: boolean;
  /** The share of the picture's width and height that the scene is drawn at, 0.25 to 2. The default is 1. */
  readonly renderScale?: number;
  /** Frames a second to hold, by drawing at as little as half of `renderScale`. By default the scale is fixed. */
  readonly frameRate?: number;
}

export const POST_OPTIONS = [
  'quality',
  'post',
  'ssao',
  'bloom',
  'exposure',
  'renderScale',
  'frameRate',
] as const;

export interface OcclusionEffort {
  readonly samples: number;
  /** Taller pictures are shaded at a whole fraction of their size. */
  readonly mostRows: number;
}

const OCCLUSION: Record<Quality, OcclusionEffort> = {
  low: { samples: 4, mostRows: 400 },
  medium: { samples: 6, mostRows: 600 },
  high: { samples: 8, mostRows: 1200 },
  ultra: { samples: 16, mostRows: 2400 },
};

/** Settings that have been checked, with their defaults filled in. */
export interface PostPlan {
  readonly quality: Quality;
  /** Whether it has a tone curve, a vignette and antialiasing of its own. */
  readonly isFinished: boolean;
  readonly occlusion: OcclusionEffort | undefined;
  readonly bloom: boolean;
  readonly exposure: boolean;
  readonly renderScale: number;
  readonly frameRate: number | undefined;
}

export function planPost(settings: PostSettings): PostPlan {
  const { quality = DEFAULT_QUALITY, post = true, renderScale = 1, frameRate } = settings;
  const isRich = post && quality !== 'low';
  const { ssao = isRich, bloom = isRich, exposure = post } = settings;
  return {
    quality: checkQuality(quality),
    isFinished: checkSwitch('post', post),
    occlusion: checkSwitch('ssao', ssao) ? OCCLUSION[quality] : undefined,
    bloom: checkSwitch('bloom', bloom),
    exposure: checkSwitch('exposure', exposure),
    renderScale: checkRange('renderScale', renderScale, 0.25, 2),
    frameRate: frameRate === undefined ? undefined : checkRange('frameRate', frameRate, 10, 500),
  };
}
