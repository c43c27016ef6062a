// Who may talk to a server: under which names, from which pages, and with which token.
import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import { KarstError, show } from '../../math/error.ts';

/** A name, and perhaps a port. */
const HOST = /^([\w.-]+|\[[\da-f:.]+\])(:\d+)?$/;
const LOCAL_NAMES = ['127.0.0.1', 'localhost', '[::1]'];

export interface GateOptions {
  /** Without one, the server is for this machine alone. */
  readonly token?: string;
  /** Names that the server answers to, besides the local ones, and besides any IP address if it has a token. */
  readonly names?: readonly string[];
  /** More such names, whose pages may also connect from another port, or through a proxy. */
  readonly trusted?: readonly string[];
}

export class Gate {
  readonly #token: Buffer | undefined;
  readonly #names: readonly string[];
  readonly #trusted: readonly string[];

  constructor({ token, names = [], trusted = [] }: GateOptions = {}) {
    const stray = trusted.find((name) => HOST.exec(name)?.[1] !== name);
    if (stray !== undefined) {
      throw new KarstError(`${show(stray)} is not a host's name; give one with no scheme or port`);
    }
    this.#token = token === undefined ? undefined : digestOf(token);
    this.#trusted = trusted.map((name) => name.toLowerCase());
    this.#names = [...LOCAL_NAMES, ...names.map((name) => name.toLowerCase()), ...this.#trusted];
  }

  get hasToken(): boolean {
    return this.#token !== undefined;
  }

  /** Why a request is turned away, if it is. Only a private one needs the token. */
  objectionTo({ headers, url = '' }: IncomingMessage, isPrivate: boolean): string | undefined {
    // Any other name means that a web page has pointed its own domain at this machine.
    const [, name = ''] = HOST.exec(headers.host?.toLowerCase() ?? '') ?? [];
    if (!this.#names.includes(name) && !(this.#token && isIP(name.replace(/^\[|\]$/g, '')))) {
      return this.#token ? 'Karst does not answer to this name.' : 'The studio answers only to localhost.';
    }
    if (headers.origin !== undefined && !this.#admitsPage(headers.origin, headers.host as string)) {
      return 'Karst does not answer the pages of other sites.';
    }
    if (!isPrivate || !this.#token) return undefined;
    const given = new URLSearchParams(/\?(.*)/.exec(url)?.[1]).get('token') ?? '';
    return timingSafeEqual(digestOf(given), this.#token)
      ? undefined
      : 'This world needs the whole link that its host printed, with the token.';
  }

  #admitsPage(origin: string, host: string): boolean {
    if (!URL.canParse(origin)) return false;
    const page = new URL(origin);
    return page.host === host.toLowerCase() || this.#trusted.includes(page.hostname);
  }
}

/** Digests have one length, so comparing them does not tell the token's. */
function digestOf(token: string): Buffer {
  return createHash('sha256').update(token).digest();
}
