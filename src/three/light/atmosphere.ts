// Sunlight scattered by clear air, after Hillaire, "A Scalable and Production Ready Sky and Atmosphere Rendering
// Technique" (2020). It runs on the CPU, so that the light on the ground is known with no readback. Lengths here are
// kilometres, and the sun's irradiance in space is 1.
import { type Color, MathUtils } from 'three/webgpu';

const PLANET_RADIUS = 6360;
const AIR_DEPTH = 80;
const OBSERVER_HEIGHT = 0.5;
const GROUND_ALBEDO = 0.15;

/** Per kilometre where each is densest, for red, green and blue. */
const RAYLEIGH = [5.8e-3, 13.56e-3, 33.1e-3];
const OZONE = [1.65e-3, 2.2e-3, 0.12e-3];
const DUST = [16e-3, 18e-3, 21e-3];
/** The share of what dust takes that it scatters, and how far forwards. */
const DUST_ALBEDO = 0.92;
const DUST_ANISOTROPY = 0.72;

/** A slice is the upper half of the sky for one height of the sun, finest at the horizon and towards the sun. */
export const SLICE = { width: 24, height: 32 };
const SLICE_SPACING = MathUtils.degToRad(0.5);

type Rgb = Float64Array;
const rgb = (): Rgb => new Float64Array(3);

/** Colours by height and by the sine of a ray's elevation, finest near the ground and the horizon. */
class AirTable {
  readonly #values: Float32Array;
  readonly #heights: number;
  readonly #rises: number;

  constructor(heights: number, rises: number, compute: (height: number, rise: number) => Rgb) {
    this.#heights = heights;
    this.#rises = rises;
    this.#values = new Float32Array(3 * heights * rises);
    for (let row = 0; row < heights; row++) {
      for (let column = 0; column < rises; column++) {
        const root = (2 * column) / (rises - 1) - 1;
        const height = AIR_DEPTH * (row / (heights - 1)) ** 2;
        this.#values.set(compute(height, root * Math.abs(root)), 3 * (row * rises + column));
      }
    }
  }

  read(height: number, rise: number, out: Rgb): Rgb {
    const row = Math.sqrt(MathUtils.clamp(height / AIR_DEPTH, 0, 0.9999)) * (this.#heights - 1);
    const root = Math.sign(rise) * Math.sqrt(Math.min(Math.abs(rise), 0.9999));
    const column = ((root + 1) / 2) * (this.#rises - 1);
    const values = this.#values;
    const [up, across] = [row % 1, column % 1];
    for (let channel = 0; channel < 3; channel++) {
      const low = 3 * (Math.floor(row) * this.#rises + Math.floor(column)) + channel;
      const high = low + 3 * this.#rises;
      const below = values[low] + (values[low + 3] - values[low]) * across;
      out[channel] = below + (values[high] + (values[high + 3] - values[high]) * across - below) * up;
    }
    return out;
  }
}

/** One step along a ray through the air. */
interface Step {
  distance: number;
  height: number;
  /** What the step scatters towards the ray's start, of light that goes every way alike. */
  readonly rayleigh: Rgb;
  readonly dust: Rgb;
}

interface Path {
  readonly steps: readonly Step[];
  /** What is left of light from the far end. */
  readonly clarity: Rgb;
  readonly meetsGround: boolean;
}

function trace(height: number, rise: number, count: number): Path {
  const radius = PLANET_RADIUS + height;
  const closest = radius * radius * (1 - rise * rise);
  const meetsGround = rise < 0 && closest < PLANET_RADIUS ** 2;
  const length = meetsGround
    ? -radius * rise - Math.sqrt(PLANET_RADIUS ** 2 - closest)
    : -radius * rise + Math.sqrt(Math.max(0, (PLANET_RADIUS + AIR_DEPTH) ** 2 - closest));

  const clarity = rgb().fill(1);
  const steps: Step[] = [];
  for (let i = 0; i < count; i++) {
    // Steps lengthen, since most of the air is near the start.
    const distance = length * ((i + 0.5) / count) ** 2;
    const span = (length * (2 * i + 1)) / count ** 2;
    const above = Math.sqrt(radius * radius + distance * (distance + 2 * radius * rise)) - PLANET_RADIUS;
    const [air, dust] = [Math.exp(-above / 8), Math.exp(-above / 1.4)];
    const ozone = Math.max(0, 1 - Math.abs(above - 25) / 15);
    const step = { distance, height: above, rayleigh: rgb(), dust: rgb() };
    for (let channel = 0; channel < 3; channel++) {
      const extinction = RAYLEIGH[channel] * air + DUST[channel] * dust + OZONE[channel] * ozone;
      const kept = Math.exp(-extinction * span);
      const seen = (clarity[channel] * (1 - kept)) / extinction;
      step.rayleigh[channel] = seen * RAYLEIGH[channel] * air;
      step.dust[channel] = seen * DUST[channel] * dust * DUST_ALBEDO;
      clarity[channel] *= kept;
    }
    steps.push(step);
  }
  return { steps, clarity, meetsGround };
}

/** The sine of the sun's elevation at a step of a ray that starts at `height`, at an angle to the sun. */
function sunRiseAt(step: Step, height: number, sunRise: number, cosine: number): number {
  return ((PLANET_RADIUS + height) * sunRise + step.distance * cosine) / (PLANET_RADIUS + step.height);
}

class Atmosphere {
  readonly #sunlight = new AirTable(20, 64, (height, rise) => {
    const { clarity, meetsGround } = trace(height, rise, 14);
    return meetsGround ? rgb() : clarity;
  });
  readonly #probes = new Map<number, Path[]>();
  readonly #glow = new AirTable(7, 40, (height, rise) => this.#scatteredAgain(height, rise));
  readonly #rows = Array.from({ length: SLICE.height }, (_, row) => {
    const elevation = (Math.PI / 2) * (row / (SLICE.height - 1)) ** 2;
    return { elevation, path: trace(OBSERVER_HEIGHT, Math.sin(elevation), 14) };
  });
  readonly #slices = new Map<number, Float32Array>();
  readonly #scratch = rgb();

  /** The share of the sun's light that reaches a height, given the sine of its elevation. */
  sunlightAt(height: number, sunRise: number, out: Color): Color {
    return out.fromArray(this.#sunlight.read(height, sunRise, this.#scratch));
  }

  /** Fills `out` with a slice's radiances, three to a texel. Slices are kept, so a moving sun seldom makes one. */
  skyAt(sunElevation: number, out: Float32Array): void {
    const index = Math.floor(sunElevation / SLICE_SPACING);
    const share = sunElevation / SLICE_SPACING - index;
    const [low, high] = [this.#slice(index), this.#slice(index + 1)];
    for (let i = 0; i < out.length; i++) out[i] = low[i] + (high[i] - low[i]) * share;
  }

  #slice(index: number): Float32Array {
    let slice = this.#slices.get(index);
    if (slice) return slice;
    slice = new Float32Array(3 * SLICE.width * SLICE.height);
    this.#slices.set(index, slice);
    const [sunRise, sunRun] = [Math.sin(index * SLICE_SPACING), Math.cos(index * SLICE_SPACING)];
    const [direct, glow] = [rgb(), rgb()];
    let texel = 0;
    for (const { elevation, path } of this.#rows) {
      for (let column = 0; column < SLICE.width; column++, texel += 3) {
        const towardsSun = 1 - 2 * (column / (SLICE.width - 1)) ** 4;
        const cosine = Math.sin(elevation) * sunRise + Math.cos(elevation) * sunRun * towardsSun;
        const [rayleighPhase, dustPhase] = [
          (3 * (1 + cosine * cosine)) / (16 * Math.PI),
          forwardPhase(cosine),
        ];
        for (const step of path.steps) {
          const rise = sunRiseAt(step, OBSERVER_HEIGHT, sunRise, cosine);
          this.#sunlight.read(step.height, rise, direct);
          this.#glow.read(step.height, rise, glow);
          for (let channel = 0; channel < 3; channel++) {
            slice[texel + channel] +=
              step.rayleigh[channel] * (direct[channel] * rayleighPhase + glow[channel]) +
              step.dust[channel] * (direct[channel] * dustPhase + glow[channel]);
          }
        }
      }
    }
    return slice;
  }

  /** The mean radiance at a height of light that has been scattered before, any number of times. */
  #scatteredAgain(height: number, sunRise: number): Rgb {
    const rises = [-0.75, -0.3, -0.05, 0.05, 0.3, 0.75];
    const shares = [0.25, 0.2, 0.05, 0.05, 0.2, 0.25];
    const paths = this.#probes.get(height) ?? rises.map((rise) => trace(height, rise, 8));
    this.#probes.set(height, paths);

    const [once, returned, direct] = [rgb(), rgb(), rgb()];
    const ground = this.#sunlight.read(0, sunRise, rgb());
    paths.forEach(({ steps, clarity, meetsGround }, i) => {
      const level = Math.sqrt((1 - rises[i] ** 2) * (1 - sunRise ** 2));
      const bounce = meetsGround ? (GROUND_ALBEDO * Math.max(0, sunRise)) / Math.PI : 0;
      for (const towardsSun of [-0.87, 0, 0.87]) {
        const share = shares[i] / 3;
        for (const step of steps) {
          const rise = sunRiseAt(step, height, sunRise, rises[i] * sunRise + level * towardsSun);
          this.#sunlight.read(step.height, rise, direct);
          for (let channel = 0; channel < 3; channel++) {
            const scattered = share * (step.rayleigh[channel] + step.dust[channel]);
            once[channel] += (scattered * direct[channel]) / (4 * Math.PI);
            returned[channel] += scattered;
          }
        }
        for (let channel = 0; channel < 3; channel++)
          once[channel] += share * bounce * ground[channel] * clarity[channel];
      }
    });
    return once.map((radiance, channel) => radiance / (1 - returned[channel]));
  }
}

/** Henyey and Greenstein's phase function. */
function forwardPhase(cosine: number): number {
  const g = DUST_ANISOTROPY;
  return (1 - g * g) / (4 * Math.PI * (1 + g * g - 2 * g * cosine) ** 1.5);
}

let shared: Atmosphere | undefined;

/** The one atmosphere, whose tables are made on first use. */
export function atmosphere(): Atmosphere {
  shared ??= new Atmosphere();
  return shared;
}
