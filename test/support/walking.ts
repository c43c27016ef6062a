// Steers a character as a player would.
import { levelDistance } from '../../src/math/space.ts';

/** Steps a character for some seconds, and returns its position after each frame. */
export function play(character, seconds, input = {}, rate = 60) {
  return Array.from({ length: Math.round(seconds * rate) }, () => {
    character.step(1 / rate, input);
    return character.position;
  });
}

/** Heads for each point in turn. Returns the first that it cannot reach, and calls `onStep` after each frame. */
export function follow(character, points, { speed = 3, rate = 60, near = 0.12, onStep = () => {} } = {}) {
  return points.find((point) => {
    for (
      let frames = rate * (1 + (3 * levelDistance(character.position, point)) / speed);
      frames > 0;
      frames--
    ) {
      const left = levelDistance(character.position, point);
      if (left <= near) return false;
      const [x, , z] = character.position;
      const scale = Math.min(speed / left, rate);
      character.step(1 / rate, { velocity: [(point[0] - x) * scale, 0, (point[2] - z) * scale] });
      onStep();
    }
    return true;
  });
}

/** An obstacle's mesh, between two corners. */
export function boxMesh(min, max) {
  const corner = (bits) => [0, 1, 2].map((axis) => ((bits >> axis) & 1 ? max : min)[axis]);
  const faces = ['0462', '1375', '0154', '2673', '0231', '4576'];
  return {
    positions: [0, 1, 2, 3, 4, 5, 6, 7].flatMap(corner),
    indices: faces.flatMap(([a, b, c, d]) => [a, b, c, a, c, d].map(Number)),
  };
}
