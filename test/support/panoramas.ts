// Skies made up for tests, as the files that photographers save.
import { EXRExporter } from 'three/addons/exporters/EXRExporter.js';
import { DataTexture, FloatType, RGBAFormat, Vector3 } from 'three/webgpu';

/** A float texture, lowest row first, of `radianceAlong(direction)`. */
export function paintPanorama(width, radianceAlong, height = width / 2) {
  const data = new Float32Array(4 * width * height);
  for (let i = 0; i < width * height; i++) {
    const azimuth = (((i % width) + 0.5) / width - 0.5) * 2 * Math.PI;
    const elevation = ((Math.floor(i / width) + 0.5) / height - 0.5) * Math.PI;
    const level = Math.cos(elevation);
    const direction = new Vector3(level * Math.cos(azimuth), Math.sin(elevation), level * Math.sin(azimuth));
    data.set([...radianceAlong(direction), 1], 4 * i);
  }
  return new DataTexture(data, width, height, RGBAFormat, FloatType);
}

export const toExr = (texture) => new EXRExporter().parse(texture, { type: FloatType });

/** Its rows are not compressed. */
export function toHdr({ image: { width, height, data } }) {
  const texels = Array.from({ length: width * height }, (_, i) => {
    const at = 4 * ((height - 1 - Math.floor(i / width)) * width + (i % width));
    const color = [...data.subarray(at, at + 3)];
    const exponent = Math.floor(Math.log2(Math.max(...color, 1e-30))) + 1;
    return [...color.map((value) => Math.floor((value * 256) / 2 ** exponent)), exponent + 128];
  });
  const header = `#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y ${height} +X ${width}\n`;
  return Buffer.concat([Buffer.from(header), Buffer.from(texels.flat())]);
}
