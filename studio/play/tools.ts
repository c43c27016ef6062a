import { MATERIALS, type RayHit } from 'karst';
import { MathUtils } from 'three/webgpu';
import type { Input } from '../input/input.ts';
import type { Session } from '../sessions/session.ts';
import { showNotice } from '../ui/messages.ts';
import { type Aim, isDiggable, takeAim } from './aim.ts';
import { planFill } from './fill-rules.ts';
import type { Player } from './player.ts';

export type Tool = 'dig' | 'fill';

/** In voxels. With the default voxel, the first lifts a flagstone, and the second makes a tunnel to walk along. */
const RADII = [1.6, 2.5, 4, 8];
/** Metres, besides the tool's radius. */
const REACH = { onFoot: 8, flying: 80 };
const STROKE_SECONDS = 0.25;

/** Digs, fills and fells at the crosshair, and works doors. */
export class Tools {
  /** A place in `RADII`. A trackpad moves it by fractions. */
  size = 1;

  readonly #session: Session;
  readonly #player: Player;
  #held: { tool: Tool; seconds: number } | undefined;
  #known: { key: string; aim: Aim } | undefined;

  constructor(session: Session, player: Player) {
    this.#session = session;
    this.#player = player;
  }

  get radius(): number {
    return RADII[Math.round(this.size)] * this.#session.world.voxelSize;
  }

  get aim(): Aim {
    const { eye, facing, travel } = this.#player;
    const reach = this.radius + REACH[travel === 'fly' ? 'flying' : 'onFoot'];
    const key = `${eye} ${facing} ${reach}`;
    if (this.#known?.key !== key)
      this.#known = { key, aim: takeAim(this.#session.world, eye, facing, reach) };
    return this.#known.aim;
  }

  /** Call when the world has changed. */
  forgetAim(): void {
    this.#known = undefined;
  }

  resize(notches: number): void {
    this.size = MathUtils.clamp(this.size + MathUtils.clamp(notches, -1, 1), 0, RADII.length - 1);
  }

  nextSize(): void {
    this.size = (Math.round(this.size) + 1) % RADII.length;
  }

  workDoor(): void {
    const { door } = this.aim;
    const { doors } = this.#session.world;
    if (door) doors.setOpen(door.house, door.name, !doors.isOpen(door.house, door.name));
    this.forgetAim();
  }

  /** A tree takes a press of its own, so that a sweep of the spade clears no wood, and a felling digs no hole. */
  start(tool: Tool): void {
    const { hit } = this.aim;
    this.#held = hit?.plant ? undefined : { tool, seconds: 0 };
    if (!hit) showNotice('Nothing is within reach.');
    else if (!hit.plant) this.#strike(tool, hit);
    else if (tool === 'dig') this.#session.edit({ op: 'fell', id: hit.plant.id });
  }

  /** Strikes again while the button stays down. */
  update(input: Input, seconds: number): void {
    const held = this.#held;
    if (!held || !input.isHeld(held.tool)) return;
    held.seconds += seconds;
    if (held.seconds < STROKE_SECONDS) return;
    held.seconds = 0;
    const { hit } = this.aim;
    if (hit && !hit.plant) this.#strike(held.tool, hit);
  }

  #strike(tool: Tool, hit: RayHit): void {
    const { world, others } = this.#session;
    const ball = { shape: 'sphere', center: hit.point, radius: this.radius } as const;
    if (tool === 'dig') {
      if (isDiggable(hit)) this.#session.edit({ op: 'dig', ...ball });
      else showNotice('In a house, only the cellar’s floor can be dug.');
      return;
    }
    const bystanders = [...others.values()].map(({ position }) => position);
    const shape = planFill(world, ball, this.#player.feet, bystanders);
    const material = MATERIALS.find((name) => name === hit.material && name !== 'grass');
    if (typeof shape === 'string') showNotice(shape);
    else this.#session.edit({ op: 'fill', material, ...shape });
  }
}
