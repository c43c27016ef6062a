import { checkPoint, isVector } from '../../math/check.ts';
import { KarstError, show } from '../../math/error.ts';
import { checkKeys, checkRange, checkSwitch, checkWorld } from '../../math/options.ts';
import { clamp, type Vec3 } from '../../math/space.ts';
import { addScaled, dot, magnitude, minus, normalized, scaled } from '../../math/vectors.ts';
import type { Entry } from '../edits/entry.ts';
import { PLAYER } from '../places/footing.ts';
import type { World } from '../world.ts';
import { Body, deflected, type Footing, type Physique } from './body.ts';
import { roomNear } from './make-room.ts';
import { SKIN, STILL } from './sweep.ts';

/** A character's size, and how it moves. */
export interface CharacterSettings extends Physique {
  /** Metres that a jump lifts the feet: up to 100, and 1 by default. */
  readonly jumpHeight: number;
  /** In metres a second squared: 0.1 to 200, and 20 by default. */
  readonly gravity: number;
}

/** For a `Character`. Settings that are left out are as in `CHARACTER_DEFAULTS`. */
export interface CharacterOptions extends Partial<CharacterSettings> {
  /** Where its feet start; the world's spawn by default. */
  readonly position?: Vec3;
}

/** What a character is asked to do for one step. */
export interface CharacterInput {
  /**
   * What it wants to go at, in metres a second; nothing by default. Y counts only in water, where it dives or
   * rises.
   */
  readonly velocity?: Vec3;
  /** Whether to jump, if it stands on the ground; false by default. */
  readonly jump?: boolean;
}

/** What holds a character up: the ground, nothing, or water. */
export type CharacterState = 'grounded' | 'airborne' | 'swimming';

/** The settings of a character that is given none. */
export const CHARACTER_DEFAULTS: CharacterSettings = Object.freeze({
  height: PLAYER.height,
  radius: 0.3,
  stepHeight: 0.4,
  maxSlope: 50,
  jumpHeight: 1,
  gravity: 20,
});

/** Seconds that it takes to answer a change of input. */
const RESPONSE: Readonly<Record<CharacterState, number>> = { grounded: 0.06, airborne: 0.3, swimming: 0.12 };
/** A step is cut into ticks of at most these many seconds and metres. */
const TICK = { seconds: 1 / 40, metres: 0.5 };
/** Seconds of a step that are simulated. After a longer pause, nobody wants the rest. */
const LONGEST_STEP = 1;
/** In metres a second: the most that may be asked for, the fastest fall, and what counts as no difference. */
const SPEED = { most: 1000, fall: 55, negligible: 0.005 };
/**
 * A swimmer floats with `draught` of its height under water, rises to there at `rise` metres a second, and closes
 * the last of the way at `spring` times what is left. It starts and stops swimming `margin` of its height from there.
 */
const FLOAT = { draught: 0.75, rise: 1, spring: 2, margin: 0.05 };
/** Metres within which the ground counts as touched. */
const TOUCH = 5 * SKIN;

/** An upright capsule that walks, jumps and swims in a world. It needs no view, stream or mesh. */
export class Character {
  /** With the defaults filled in, and frozen. */
  readonly settings: CharacterSettings;

  readonly #world: World;
  readonly #body: Body;
  #feet = STILL;
  #velocity = STILL;
  #footing: Footing | undefined;
  #isSwimming = false;
  /** The world's edits when no room could be found, so that the search waits for another. */
  #entombed: { readonly head: Entry | undefined } | undefined;

  /** Puts a character in a world, as `teleport` does. */
  constructor(world: World, options: CharacterOptions = {}) {
    checkWorld(world);
    this.#world = world;
    this.settings = settingsOf(options);
    this.#body = new Body(world.matter, this.settings);
    this.teleport(options.position ?? world.spawn());
  }

  /** Its feet, in world metres: the lowest point of the capsule. */
  get position(): Vec3 {
    return [...this.#feet];
  }

  /** In metres a second. On the ground, Y is zero. */
  get velocity(): Vec3 {
    return [...this.#velocity];
  }

  /** What holds it up now. */
  get state(): CharacterState {
    return this.#isSwimming ? 'swimming' : this.#footing ? 'grounded' : 'airborne';
  }

  /** Puts its feet at a point, at rest. It moves out of whatever is there, and onto ground within a step below. */
  teleport(position: Vec3): void {
    checkPoint(position, 'position');
    this.#feet = [...position];
    this.#velocity = STILL;
    this.#entombed = this.#footing = undefined;
    this.#isSwimming = false;
    if (!this.#makeRoom()) return;
    this.#stand(this.#body.drop(this.#feet, this.settings.stepHeight + TOUCH));
    this.#noteWater();
  }

  /** Moves it on by some seconds, of which at most one is simulated. */
  step(seconds: number, input: CharacterInput = {}): void {
    checkRange('seconds', seconds, 0, Infinity);
    const { velocity: wanted, jump } = checkInput(input);
    if (!this.#makeRoom()) return;
    // The ground may have been dug away. If it has not, the feet stay exactly where they are.
    if (this.#footing && (jump || this.#isIdle(wanted)) && !this.#body.drop(this.#feet, TOUCH))
      this.#footing = undefined;
    if (jump && this.#footing) this.#leap(this.settings.jumpHeight);

    for (let left = Math.min(seconds, LONGEST_STEP); left > 0; ) {
      const fastest = Math.max(magnitude(wanted), magnitude(this.#velocity));
      const tick = left / Math.ceil(left / Math.min(TICK.seconds, TICK.metres / fastest));
      if (this.#isSwimming) this.#swim(tick, wanted);
      else if (this.#footing) this.#walk(tick, wanted, this.#footing);
      else this.#fall(tick, wanted);
      this.#noteWater();
      left -= tick;
    }
  }

  #isIdle(wanted: Vec3): boolean {
    return wanted[0] === 0 && wanted[2] === 0 && magnitude(this.#velocity) === 0;
  }

  #walk(seconds: number, wanted: Vec3, from: Footing): void {
    if (this.#isIdle(wanted)) return;
    const velocity = this.#steered(seconds, [wanted[0], 0, wanted[2]]);
    const { feet, footing, walls } = this.#body.walk(from, scaled(velocity, seconds));
    this.#velocity = deflected(velocity, walls);
    this.#feet = feet;
    this.#stand(footing);
  }

  #fall(seconds: number, wanted: Vec3): void {
    const before = this.#velocity[1];
    const after = Math.max(before - this.settings.gravity * seconds, -SPEED.fall);
    const [x, , z] = this.#steered(seconds, [wanted[0], before, wanted[2]]);
    const { feet, planes } = this.#body.glide(
      this.#feet,
      scaled([x, (before + after) / 2, z], seconds),
      true,
    );
    const lands = planes.some((normal) => this.#body.isWalkable(normal) || (after <= 0 && normal[1] > 0));
    this.#feet = feet;
    this.#stand(lands ? this.#body.drop(feet, TOUCH) : undefined);
    this.#velocity = this.#footing ? [x, 0, z] : this.#body.glancing([x, after, z], planes);
  }

  #swim(seconds: number, wanted: Vec3): void {
    const sunk = this.#sunk();
    const lift = Math.abs(sunk) < SKIN ? 0 : FLOAT.spring * sunk;
    const velocity = this.#steered(seconds, [wanted[0], Math.min(wanted[1] || FLOAT.rise, lift), wanted[2]]);
    const { feet, planes } = this.#body.glide(this.#feet, scaled(velocity, seconds), false);
    this.#feet = feet;
    this.#velocity = this.#body.glancing(velocity, planes);
    if (planes.length === 0 || this.#sunk() > (FLOAT.margin / 2) * this.settings.height) return;
    this.#stand(this.#body.drop(feet, TOUCH));
    if (!this.#footing) this.#climbOut(wanted, planes);
  }

  /** At a bank that is too steep to wade up, it springs out if there is footing within a step of the surface. */
  #climbOut([x, , z]: Vec3, planes: readonly Vec3[]): void {
    const heading = normalized([x, 0, z]);
    if (!heading || planes.every((normal) => dot(normal, heading) > -0.5)) return;
    const { height, radius, stepHeight } = this.settings;
    const rise = FLOAT.draught * height + this.#sunk() + stepHeight;
    for (const reach of [2 * radius, height]) {
      const footing = this.#body.footingOver(this.#feet, rise, scaled(heading, reach));
      if (!footing) continue;
      this.#leap(footing.feet[1] - this.#feet[1] + radius);
      return;
    }
  }

  #leap(metres: number): void {
    this.#velocity = [this.#velocity[0], Math.sqrt(2 * this.settings.gravity * metres), this.#velocity[2]];
    this.#footing = undefined;
    this.#isSwimming = false;
  }

  #stand(footing: Footing | undefined): void {
    this.#footing = footing;
    if (!footing) return;
    this.#feet = footing.feet;
    this.#velocity = [this.#velocity[0], 0, this.#velocity[2]];
    this.#isSwimming = false;
  }

  /** Its velocity after some seconds of tending to another. */
  #steered(seconds: number, target: Vec3): Vec3 {
    const change = minus(target, this.#velocity);
    if (magnitude(change) < SPEED.negligible) return target;
    return addScaled(this.#velocity, change, seconds / (seconds + RESPONSE[this.state]));
  }

  /** Metres by which it is deeper in water than where it would float. */
  #sunk(): number {
    const [x, y, z] = this.#feet;
    const { height } = this.settings;
    return (this.#world.waterLevel(x, y + height / 2, z) ?? y) - y - FLOAT.draught * height;
  }

  #noteWater(): void {
    const margin = FLOAT.margin * this.settings.height;
    this.#isSwimming = this.#sunk() > (this.#isSwimming ? -margin : margin);
    if (this.#isSwimming) this.#footing = undefined;
  }

  /** Moves it out of whatever has come to be where it is. Returns false if there is nowhere to go. */
  #makeRoom(): boolean {
    if (this.#body.fits(this.#feet)) return true;
    const { head } = this.#world.editLog;
    if (this.#entombed && this.#entombed.head === head) return false;
    const isOpen = ([x, y, z]: Vec3): boolean => this.#world.density(x, y + this.settings.height / 2, z) >= 0;
    const room = roomNear(this.#body, this.#feet, isOpen);
    this.#entombed = room ? undefined : { head };
    if (!room) return false;
    this.#feet = room;
    this.#stand(this.#velocity[1] > 0 ? undefined : this.#body.drop(room, TOUCH));
    return true;
  }
}

function settingsOf(options: CharacterOptions): CharacterSettings {
  checkKeys(options, ['position', ...Object.keys(CHARACTER_DEFAULTS)]);
  const setting = (name: keyof CharacterSettings, min: number, max: number): number =>
    checkRange(name, options[name] ?? clamp(CHARACTER_DEFAULTS[name], min, max), min, max);
  const height = setting('height', 0.2, 16);
  return Object.freeze({
    height,
    radius: setting('radius', 0.05, height / 2),
    stepHeight: setting('stepHeight', 0, height / 2),
    maxSlope: setting('maxSlope', 5, 75),
    jumpHeight: setting('jumpHeight', 0, 100),
    gravity: setting('gravity', 0.1, 200),
  });
}

function checkInput(input: CharacterInput): Required<CharacterInput> {
  checkKeys(input, ['velocity', 'jump'], 'input');
  const { velocity = STILL, jump = false } = input;
  if (!isVector(velocity) || magnitude(velocity) > SPEED.most) {
    throw new KarstError(
      `velocity is ${show(velocity)}; it must be three numbers, of at most ${SPEED.most} m/s in all`,
    );
  }
  return { velocity: [...velocity], jump: checkSwitch('jump', jump) };
}
