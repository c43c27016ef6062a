// Just enough of the WebAssembly binary format for functions over one memory.

/** A vector whose two halves each hold these two 32-bit words. It goes into memory, and leaves its address. */
interface Pooled {
  readonly low: number;
  readonly high: number;
}

/** Bytes, nested as the expressions that they encode. */
export type Code = number | Pooled | readonly Code[];

export function unsigned(value: number): Code {
  return value < 0x80 ? value : [(value & 0x7f) | 0x80, unsigned(value >>> 7)];
}

export function signed(value: number): Code {
  return value >= -0x40 && value < 0x40 ? value & 0x7f : [(value & 0x7f) | 0x80, signed(value >> 7)];
}

const I32 = 0x7f;
const V128 = 0x7b;
const [BLOCK, LOOP, IF, ELSE, END, BR, BR_IF, CALL] = [0x02, 0x03, 0x04, 0x05, 0x0b, 0x0c, 0x0d, 0x10];
const [LOCAL_GET, LOCAL_SET, I32_CONST, I32_ADD, I32_GE_U, NO_RESULT] = [0x20, 0x21, 0x41, 0x6a, 0x4f, 0x40];

/** A parameter or local variable. As code, it reads the variable. */
export type Local = readonly [typeof LOCAL_GET, Code];

/** The body of a function that takes i32 parameters and returns nothing. */
export class FunctionWriter {
  readonly params: readonly Local[];
  readonly #localTypes: number[] = [];
  readonly #statements: Code[] = [];

  constructor(paramCount: number) {
    this.params = Array.from({ length: paramCount }, (_, index) => [LOCAL_GET, index]);
  }

  /** A new v128 variable that holds `value`. */
  vector(value: Code): Local {
    return this.#declare(V128, value);
  }

  /** A new v128 variable that is zero on entry to the function, and that a loop does not set afresh. */
  lastingVector(): Local {
    return this.#declare(V128);
  }

  /** A new i32 variable that holds `value`. */
  scalar(value: Code): Local {
    return this.#declare(I32, value);
  }

  set([, index]: Local, value: Code): void {
    this.run([value, LOCAL_SET, index]);
  }

  run(statement: Code): void {
    this.#statements.push(statement);
  }

  call(index: number, ...args: readonly Code[]): void {
    this.run([args, CALL, unsigned(index)]);
  }

  if(condition: Code, then: () => void, otherwise?: () => void): void {
    this.run([condition, IF, NO_RESULT]);
    then();
    if (otherwise) {
      this.run(ELSE);
      otherwise();
    }
    this.run(END);
  }

  /** Runs `body` and adds `stride` to `cursor`, for as long as `cursor` is below `end`. */
  advance(cursor: Local, end: Code, stride: number, body: () => void): void {
    this.run([BLOCK, NO_RESULT, LOOP, NO_RESULT, cursor, end, I32_GE_U, BR_IF, 1]);
    body();
    this.set(cursor, [cursor, I32_CONST, signed(stride), I32_ADD]);
    this.run([BR, 0, END, END]);
  }

  code(): Code {
    return [counted(this.#localTypes.map((type) => [1, type])), this.#statements, END];
  }

  #declare(type: number, value?: Code): Local {
    const local: Local = [LOCAL_GET, unsigned(this.params.length + this.#localTypes.push(type) - 1)];
    if (value !== undefined) this.set(local, value);
    return local;
  }
}

export const PAGE_BYTES = 65_536;

/** A module that exports its memory as "memory". */
export class ModuleWriter {
  readonly #functions: FunctionWriter[] = [];
  readonly #exports: Code[] = [[name('memory'), 0x02, 0]];

  /** Adds a function, and returns the index by which others call it. */
  define(paramCount: number, write: (fn: FunctionWriter, ...params: Local[]) => void): number {
    const fn = new FunctionWriter(paramCount);
    write(fn, ...fn.params);
    return this.#functions.push(fn) - 1;
  }

  export(as: string, index: number): void {
    this.#exports.push([name(as), 0x00, unsigned(index)]);
  }

  /** The module's constants go in memory from `poolStart` to the `poolEnd` that this returns. */
  encode(poolStart: number): { bytes: Uint8Array<ArrayBuffer>; poolEnd: number } {
    const pool = new Pool(poolStart);
    const flatten = (code: Code): number[] => append([], code, pool);
    const section = (id: number, entries: readonly Code[]): Code => [id, counted(flatten(counted(entries)))];

    // The functions are nearly all of a module, so they are put together apart from the rest, in fewer passes.
    const code = flatten(unsigned(this.#functions.length));
    for (const fn of this.#functions) append(code, counted(flatten(fn.code())), pool);
    const poolEnd = poolStart + pool.bytes.length;
    // Type n is that of a function with n parameters.
    const arities = this.#functions.map((fn) => fn.params.length);
    const types = Array.from({ length: Math.max(...new Set(arities)) + 1 }, (_, count) => [
      0x60,
      counted(Array(count).fill(I32)),
      0,
    ]);
    const head = flatten([
      [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
      section(1, types),
      section(3, arities),
      section(5, [[0x00, unsigned(Math.ceil(poolEnd / PAGE_BYTES))]]),
      section(7, this.#exports),
      [10, unsigned(code.length)],
    ]);
    const data = flatten(section(11, [[0x00, I32_CONST, signed(poolStart), END, counted(pool.bytes)]]));
    return { bytes: new Uint8Array(head.concat(code, data)), poolEnd };
  }
}

/** A module's constants, each once. */
class Pool {
  readonly bytes: number[] = [];
  readonly #start: number;
  readonly #addresses = new Map<string, number>();

  constructor(start: number) {
    this.#start = start;
  }

  addressOf({ low, high }: Pooled): number {
    const key = `${low} ${high}`;
    if (!this.#addresses.has(key)) {
      this.#addresses.set(key, this.#start + this.bytes.length);
      for (const word of [low, high, low, high])
        for (let shift = 0; shift < 32; shift += 8) this.bytes.push((word >>> shift) & 0xff);
    }
    return this.#addresses.get(key) as number;
  }
}

function append(bytes: number[], code: Code, pool: Pool): number[] {
  if (typeof code === 'number') bytes.push(code);
  else if (!Array.isArray(code)) append(bytes, unsigned(pool.addressOf(code as Pooled)), pool);
  else {
    for (let i = 0; i < code.length; i++) {
      if (typeof code[i] === 'number') bytes.push(code[i]);
      else append(bytes, code[i], pool);
    }
  }
  return bytes;
}

function counted(entries: readonly Code[]): Code {
  return [unsigned(entries.length), entries];
}

function name(ascii: string): Code {
  return counted([...ascii].map((letter) => letter.charCodeAt(0)));
}
