import { totalmem } from 'node:os';
import type { Host } from '../../export/host.ts';

export const NODE: Host = {
  advice: 'use --format 3dtiles, or --focus x,y,z, or a smaller box',
  memory: () => Math.min(totalmem(), process.constrainedMemory() || Infinity),
  async encodeJpeg({ side, data }, quality) {
    const { default: sharp } = await import('sharp');
    return sharp(data, { raw: { width: side, height: side, channels: 4 } })
      .removeAlpha()
      .jpeg({ quality: Math.round(100 * quality) })
      .toBuffer();
  },
};
