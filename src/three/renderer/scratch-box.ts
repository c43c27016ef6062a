/** A box that is filled anew for each test, so that culling allocates nothing. */
export type ScratchBox = Record<'min' | 'max', [x: number, y: number, z: number]>;

export const scratchBox = (): ScratchBox => ({ min: [0, 0, 0], max: [0, 0, 0] });
