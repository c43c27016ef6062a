// Pictures here are `{ width, height, data }`, with three or four bytes to a pixel.

export function pixelAt({ width, height, data }, x, y) {
  const start = ((Math.floor(y) * width + Math.floor(x)) * data.length) / (width * height);
  return [data[start], data[start + 1], data[start + 2]];
}

export function pixelsOf(picture) {
  const { width, height } = picture;
  return Array.from({ length: width * height }, (_, i) => pixelAt(picture, i % width, i / width));
}

/** Peak signal-to-noise ratio in decibels; Infinity for equal pictures. */
export function psnr(a, b) {
  const [first, second] = [pixelsOf(a).flat(), pixelsOf(b).flat()];
  if (first.length !== second.length) throw new Error('The pictures differ in size.');
  const squared = first.reduce((sum, value, i) => sum + (value - second[i]) ** 2, 0);
  return 10 * Math.log10((255 ** 2 * first.length) / squared);
}

/** The pixels in which some channel differs by more than `levels`. */
export function changesBetween(before, after, levels = 4) {
  const others = pixelsOf(after);
  const hasChanged = (pixel, i) => pixel.some((value, at) => Math.abs(value - others[i][at]) > levels);
  return pixelsOf(before).filter(hasChanged).length;
}

export const colorCount = (picture) => new Set(pixelsOf(picture).map(String)).size;

export function meanColor(picture) {
  const pixels = pixelsOf(picture);
  return [0, 1, 2].map((channel) => pixels.reduce((sum, pixel) => sum + pixel[channel], 0) / pixels.length);
}
