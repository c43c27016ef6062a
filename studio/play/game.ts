import type { TorchSetting } from 'karst/three';
import type { Action, Input, InputListener } from '../input/input.ts';
import type { Session } from '../sessions/session.ts';
import type { Stage } from '../stage/stage.ts';
import { toggleKeys } from '../ui/hud.ts';
import { showNotice } from '../ui/messages.ts';
import { type Place, Player, spawnOf } from './player.ts';
import { Tools } from './tools.ts';

/** After a stall, or a spell in a hidden tab, no more than this is played. */
const MAX_STEP_SECONDS = 1;
const TORCHES: readonly TorchSetting[] = ['auto', true, false];

/** A stay in one world. It runs by the clock and not by frames, so a slow driver changes no step or jump. */
export class Game implements InputListener {
  readonly session: Session;
  readonly player: Player;
  readonly tools: Tools;

  readonly #stage: Stage;
  readonly #input: Input;
  #playedToMs = performance.now();

  constructor(session: Session, place: Place, stage: Stage, input: Input) {
    this.session = session;
    this.player = new Player(session.world, stage.camera, place);
    this.tools = new Tools(session, this.player);
    this.#stage = stage;
    this.#input = input;
    session.world.onEdit(() => {
      this.tools.forgetAim();
      stage.invalidate();
    });
  }

  /** Keeps the tool's size and the speed of flight that the player had set in another world. */
  inherit({ player, tools }: Game): void {
    this.player.flight.speed = player.flight.speed;
    this.tools.size = tools.size;
  }

  catchUp(): void {
    const nowMs = performance.now();
    const seconds = Math.min((nowMs - this.#playedToMs) / 1000, MAX_STEP_SECONDS);
    this.#playedToMs = nowMs;
    this.player.move(this.#input, seconds);
    this.tools.update(this.#input, seconds);
  }

  press(action: Action): void {
    const { player, tools } = this;
    const stage = this.#stage;
    const { torch, showsCells, isFrozen } = stage.look;
    if (action === 'dig' || action === 'fill') tools.start(action);
    else if (action === 'size') tools.nextSize();
    else if (action === 'undo') this.session.undo();
    else if (action === 'fly') player.toggleFlight();
    else if (action === 'spawn') player.goTo(spawnOf(this.session.world));
    else if (action === 'torch')
      stage.adjust({ torch: TORCHES[(TORCHES.indexOf(torch) + 1) % TORCHES.length] });
    else if (action === 'cells') stage.adjust({ showsCells: !showsCells });
    else if (action === 'freeze') stage.adjust({ isFrozen: !isFrozen });
    else if (action === 'keys') toggleKeys();
    else if (action === 'door') {
      tools.workDoor();
      stage.invalidate();
    }
  }

  turn(right: number, down: number): void {
    this.player.turn(right, down);
  }

  scroll(notches: number): void {
    const { travel, flight } = this.player;
    if (travel === 'fly') {
      flight.changeSpeed(notches);
      showNotice(`${Math.round(flight.speed)} m/s`);
    } else this.tools.resize(notches);
  }
}
