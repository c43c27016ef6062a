// A recipe in a URL's fragment, which no server is sent: JSON, deflated with its checksum, in base64url.
import { fromBase64url, toBase64url } from '@exodus/bytes/base64.js';
import { KarstError, type Recipe, type RecipeInput } from 'karst';

export const MAX_FRAGMENT_LENGTH = 64_000;
const MAX_JSON_BYTES = 2_000_000;
/** Each piece is inflated whole, to at most a thousand times its size. */
const PIECE_BYTES = 512;
const PREFIX = '#recipe=';

/** Gives nothing if the recipe is too large for a link. */
export async function fragmentOf(recipe: Recipe): Promise<string | undefined> {
  const json = new Blob([JSON.stringify(recipe)]);
  if (json.size > MAX_JSON_BYTES) return undefined;
  const deflated = await new Response(
    json.stream().pipeThrough(new CompressionStream('deflate')),
  ).arrayBuffer();
  const fragment = PREFIX + toBase64url(new Uint8Array(deflated));
  return fragment.length > MAX_FRAGMENT_LENGTH ? undefined : fragment;
}

/** The data that a fragment holds, if any. Whether that is a recipe is not checked. */
export async function recipeIn(fragment: string): Promise<RecipeInput | undefined> {
  if (!fragment.startsWith(PREFIX)) return undefined;
  const tooLarge = new KarstError('The recipe in this link is too large to open.');
  if (fragment.length > MAX_FRAGMENT_LENGTH) throw tooLarge;
  try {
    const inflated = piecesOf(fromBase64url(fragment.slice(PREFIX.length))).pipeThrough(
      new DecompressionStream('deflate'),
    );
    const reader = inflated.getReader();
    const pieces: BlobPart[] = [];
    for (let size = 0; size <= MAX_JSON_BYTES; ) {
      const { done, value } = await reader.read();
      if (done) return JSON.parse(await new Blob(pieces).text());
      pieces.push(value);
      size += value.length;
    }
    await reader.cancel();
  } catch (cause) {
    throw new KarstError('The recipe in this link is damaged. Was the link cut short?', { cause });
  }
  throw tooLarge;
}

function piecesOf(bytes: Uint8Array<ArrayBuffer>): ReadableStream<BufferSource> {
  return new ReadableStream({
    start(stream) {
      for (let at = 0; at < bytes.length; at += PIECE_BYTES)
        stream.enqueue(bytes.slice(at, at + PIECE_BYTES));
      stream.close();
    },
  });
}
