// What each pixel should show of the marked house in level ground, found by rays. It shares no code with the walk.
import { Box3, Color, Plane, Raycaster, Vector2, Vector3 } from 'three/webgpu';
import { COLORS, HOLES, ROOMS } from './marked-house.ts';
import { pixelAt } from './pictures.ts';

const boxOf = ([min, max]) => new Box3(new Vector3(...min), new Vector3(...max));
const hollows = [...Object.values(ROOMS), ...Object.values(HOLES)].map(boxOf);
const ground = new Plane(new Vector3(0, 1, 0));
const nameOf = (hex) => Object.keys(COLORS).find((name) => COLORS[name] === hex);

/** The name of the flat colour that a pixel has, or 'outdoors'. */
export function colorAt(picture, x, y) {
  const pixel = pixelAt(picture, x, y);
  const most = Math.max(...pixel);
  const isPure = most > 150 && pixel.every((channel) => channel < 0.45 * most || channel > 0.93 * most);
  return (
    (isPure && nameOf(new Color(...pixel.map((channel) => Number(channel > 0.5 * most))).getHex())) ||
    'outdoors'
  );
}

/** Undefined where ground in the house lies before an opening, which is painted before any punch. */
function trace(raycaster, house) {
  const [hit] = raycaster.intersectObject(house);
  const onGround = raycaster.ray.origin.y > 0 && raycaster.ray.intersectPlane(ground, new Vector3());
  const isNearer = onGround && onGround.distanceTo(raycaster.ray.origin) < (hit?.distance ?? Infinity);
  const color = hit ? nameOf(hit.object.material.color.getHex()) : 'outdoors';
  if (!isNearer) return color;
  const local = house.worldToLocal(onGround);
  if (Object.values(ROOMS).some((room) => boxOf(room).containsPoint(local)))
    return color === 'shell' ? undefined : color;
  return hollows.some((hollow) => hollow.containsPoint(local)) ? undefined : 'outdoors';
}

/** Counts the pixels that should have each colour, and lists the wrong ones. Pixels on an edge are left out. */
export function judge(picture, camera, house) {
  const { width, height } = picture;
  const raycaster = new Raycaster();
  const corners = Array.from({ length: (width + 1) * (height + 1) }, (_, i) => {
    const [x, y] = [i % (width + 1), Math.floor(i / (width + 1))];
    raycaster.setFromCamera(new Vector2((2 * x) / width - 1, 1 - (2 * y) / height), camera);
    return trace(raycaster, house);
  });
  const [counts, wrong] = [{}, []];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const [expected, ...others] = [0, 1, width + 1, width + 2].map(
        (step) => corners[y * (width + 1) + x + step],
      );
      if (!expected || others.some((other) => other !== expected)) continue;
      counts[expected] = (counts[expected] ?? 0) + 1;
      const found = colorAt(picture, x, y);
      // A white wall and a pale sky can be alike.
      if (found !== expected && !(found === 'shell' && expected === 'outdoors'))
        wrong.push({ x, y, expected, found });
    }
  }
  return { counts, wrong };
}

/** For a house whose floor is half a metre under the ground. Each has a colour that must be seen from it. */
export const SUNKEN_POSES = [
  ['in at the door and down the hatch', [-2, 1.4, 4.5], [-2, -0.6, 1.5], 'cellar'],
  ['in at a window', [2, 1.2, 6], [2, 0.5, 0], 'study'],
  ['through the whole house', [-7, 1, -2], [-2, 1, 3], 'hall'],
  ['out of the door', [-1, 1.2, -2], [-2.5, 0.8, 3], 'outdoors'],
  ['out of the next room', [3, 1.2, 0], [-4, 1, 0], 'outdoors'],
  ['up from the cellar', [-2, -2, 0], [-2, 1, 3], 'hall'],
  ["in from the door's plane", [-2, 1, 3.1], [-2, -1, 0], 'cellar'],
  ["along the door's plane", [-2, 1, 3.1], [-6, 0, 3.1], 'hall'],
  ['in from nearer than the near plane', [-2, 1, 3.14], [-2, -1, 0], 'cellar'],
  ['out from nearer than the near plane', [-2, 1, 3.06], [-2, 0.5, 9], 'outdoors'],
].map(([name, from, to, telling]) => ({ name, from, to, telling }));
