// Packs the signs of samples into bits, with SIMD. Every sample of a chunk passes through here, and few go farther.
import { type Code, ModuleWriter, PAGE_BYTES } from '../field/wasm/encoder.ts';
import { f32x4, i32, i32x4, v128 } from '../field/wasm/instructions.ts';
import { LANES, VECTOR } from '../field/wasm/layout.ts';

const WORD_BITS = 32;
/** The kernel's memory holds this many samples, after its constants and then their bits. */
const CAPACITY = 40 * 40 * 40;
const WORDS = PAGE_BYTES / 2;
const SAMPLES = PAGE_BYTES;

interface Kernel {
  readonly pack: (bytes: number) => void;
  readonly samples: Float32Array;
  readonly words: Int32Array;
}

let kernel: Kernel | undefined;

/**
 * A bit for each sample, set if it is below zero, for `rockFrom` to read. They are valid until the next call.
 *
 * @param samples At most 40³ of them.
 */
export function packRock(samples: Float32Array): Int32Array {
  kernel ??= compileKernel();
  kernel.samples.set(samples);
  kernel.pack(samples.byteLength);
  return kernel.words;
}

/** The bits of the 32 samples from `first` on. Those past the last sample are arbitrary. */
export function rockFrom(words: Int32Array, first: number): number {
  const skipped = first & 31;
  // A shift by 32 would be one by 0, so it is made in two.
  return (words[first >> 5] >>> skipped) | ((words[(first >> 5) + 1] << 1) << (31 - skipped));
}

function compileKernel(): Kernel {
  const module = new ModuleWriter();
  const pack = module.define(1, (fn, bytes) => {
    const [sample, word] = [0, WORDS].map((start) => fn.scalar(i32.const(start)));
    const zero = fn.vector(f32x4.const(0));
    fn.advance(sample, bytes, 4 * WORD_BITS, () => {
      const nibbles = Array.from({ length: WORD_BITS / LANES }, (_, index): Code => {
        const isRock = f32x4.less(v128.load(sample, SAMPLES + index * VECTOR), zero);
        return i32.shiftLeft(i32x4.signs(isRock), index * LANES);
      });
      fn.run(
        i32.store(
          word,
          0,
          nibbles.reduce((all, nibble) => i32.or(all, nibble)),
        ),
      );
      fn.set(word, i32.add(word, i32.const(4)));
    });
  });
  module.export('pack', pack);

  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(module.encode(0).bytes));
  const memory = exports.memory as WebAssembly.Memory;
  memory.grow(Math.ceil((4 * CAPACITY) / PAGE_BYTES));
  return {
    pack: exports.pack as Kernel['pack'],
    samples: new Float32Array(memory.buffer, SAMPLES, CAPACITY),
    words: new Int32Array(memory.buffer, WORDS, CAPACITY / WORD_BITS + 1),
  };
}
