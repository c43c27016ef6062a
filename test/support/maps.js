/** The settings of a heightmap of 6 × 5 samples, from 8 to 56 m high, with a cover of 3 × 2. As text, it freezes the packing too. */
export const SMALL_MAP = {
  size: [6, 5],
  spacing: [11, 14.5],
  origin: [-30, -20],
  base: 8,
  step: 0.25,
  blend: 30,
  samples: 'JAQJercaLdI8mLAk3EkrBk3cBLYB45mgcBLYBJ7DkLYBLwdAAAAAAAAAAAAAAAAAAAAAAAAAAA',
  cover: {
    size: [3, 2],
    forest: 'F+OYxAAAAAAAAAAAAAAAA',
    scree: 'FAf3sMAAAAAAAAAAAAAAA',
    snow: 'FAgHYKAAAAAAAAAAAAAAA',
  },
};
