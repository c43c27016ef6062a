// Cuts a host's long messages into frames that any channel will carry, and joins them again.
import { CoopError, type HostMessage } from './protocol.ts';

/** An `RTCDataChannel` is only sure to carry 64 KiB. */
const FRAME = 60_000;
/** Nearly the longest string that V8 can hold. The largest imported map takes 275 MiB. */
const LONGEST = 500 * 2 ** 20;
const [MORE, LAST] = ['+', '='];

/** JSON in ASCII, so that a character is a byte, and no cut can split one. */
export function encode(message: HostMessage): string {
  return JSON.stringify(message).replace(
    /[\u0080-\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function* framesOf(texts: Iterable<string>): Generator<string> {
  for (const text of texts) {
    if (text.length <= FRAME) {
      yield text;
      continue;
    }
    for (let at = 0; at < text.length; at += FRAME) {
      yield (at + FRAME < text.length ? MORE : LAST) + text.slice(at, at + FRAME);
    }
  }
}

export class FrameJoiner {
  #start = '';

  /** Returns the message that a frame ends, if any. Whole messages may come between the parts of another. */
  add(frame: string): HostMessage | undefined {
    if (frame[0] !== MORE && frame[0] !== LAST) return JSON.parse(frame);
    const text = this.#start + frame.slice(1);
    if (text.length > LONGEST) throw new CoopError('protocol', 'the host sent a message of over 500 MiB');
    this.#start = frame[0] === MORE ? text : '';
    return frame[0] === LAST ? JSON.parse(text) : undefined;
  }
}
