// Channels in memory, for tests that fake the clock.
import { field, openWorld } from '../../src/index.ts';

export const hills = { density: field.y.sub(field.fbm2({ wavelength: 30, octaves: 2 }).mul(4)) };

export function replayed(edits, recipe = hills) {
  const world = openWorld(recipe, { seed: 7 });
  for (const edit of edits) world.edit(edit);
  return world;
}

class End extends EventTarget {
  other: End;
  /** All that was sent from this end. */
  sent: string[] = [];
  /** What is on its way from this end is lost while it is mute. */
  isMute = false;
  isClosed = false;
  delay: () => number;
  #queue: Event[] = [];

  constructor(delay) {
    super();
    this.delay = delay;
  }

  send(data) {
    if (this.isClosed) throw new Error('closed');
    this.sent.push(data);
    this.#post(Object.assign(new Event('message'), { data }));
  }

  close() {
    if (!this.isClosed) this.#post(new Event('close'));
    this.isClosed = true;
  }

  /** Each timer delivers the oldest event, so that they keep their order. */
  #post(event) {
    this.#queue.push(event);
    setTimeout(() => {
      const oldest = this.#queue.shift();
      if (!this.isMute) this.other.dispatchEvent(oldest);
    }, this.delay());
  }
}

export function channelPair(delay = () => 5) {
  const [near, far] = [new End(delay), new End(delay)];
  [near.other, far.other] = [far, near];
  /** Loses all that is in flight. The far end is not told, unless `isClean`. */
  const cut = (isClean = true) => {
    near.isMute = far.isMute = true;
    for (const end of isClean ? [near, far] : [near]) end.dispatchEvent(new Event('close'));
  };
  return { near, far, cut };
}
