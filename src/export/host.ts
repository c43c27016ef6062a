/** What a GLB needs of the platform that makes it. */
export interface Host {
  /** Ends a message that refuses a box as too large. */
  readonly advice: string;
  /** Bytes of memory that there are to use. */
  memory(): number;
  /** Encodes a square of sRGB texels, whose fourth channel means nothing. `quality` runs from 0 to 1. */
  encodeJpeg(texels: Texels, quality: number): Promise<Uint8Array>;
}

/** A square of sRGB colours with alphas, top row first. */
export interface Texels {
  readonly side: number;
  readonly data: Uint8Array;
}

/** For the browsers that do not tell. */
const USUAL_GIGABYTES = 4;

export const BROWSER: Host = {
  advice: 'give a focus, or a smaller box',
  memory: () => 1e9 * ((navigator as { deviceMemory?: number }).deviceMemory ?? USUAL_GIGABYTES),
  async encodeJpeg({ side, data }, quality) {
    const opaque = Uint8ClampedArray.from(data);
    for (let alpha = 3; alpha < opaque.length; alpha += 4) opaque[alpha] = 255;
    const canvas = new OffscreenCanvas(side, side);
    canvas.getContext('2d')?.putImageData(new ImageData(opaque, side), 0, 0);
    const jpeg = await canvas.convertToBlob({ type: 'image/jpeg', quality });
    return new Uint8Array(await jpeg.arrayBuffer());
  },
};
