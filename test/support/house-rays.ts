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
