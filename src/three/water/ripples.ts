import { hash, If, renderGroup, smoothstep, texture, uniform, vec2 } from 'three/tsl';
import { type Node, type Texture, Vector2, Vector3 } from 'three/webgpu';
import type { Clock } from '../frame/clock.ts';

interface Layer {
  /** The width of a tile, which holds waves from a third to a thirtieth as long. */
  readonly metres: number;
  /** Where it drifts to, in radians, and how fast, in metres a second. */
  readonly heading: number;
  readonly speed: number;
}

// Layers that cross at odd angles beat against each other, which hides both the tiles and that each only slides.
const BREEZE: Layer = { metres: 730, heading: 0.3, speed: 0.9 };
const SWELL: Layer = { metres: 23, heading: -0.5, speed: 0.42 };
const WAVES: Layer = { metres: 7.7, heading: 2.1, speed: 0.2 };
const WAVELETS: Layer = { metres: 2.9, heading: -1.2, speed: 0.13 };
const BUBBLES: Layer = { metres: 0.83, heading: 2.9, speed: 0.02 };
/** Metres between the rings of rain in one layer, and how often each starts anew. */
const RING_SPACING = 0.7;
const DROPS_A_SECOND = 1.5;

/** The water's shape at a fragment. */
export interface Ripples {
  /** The rise of the surface along X and Z. */
  readonly slope: Node<'vec2'>;
  /** From 0 where it is glassy to 1 where a gust ruffles it. */
  readonly gust: Node<'float'>;
  /** Noises around 0.5, which move with the swell and with the wavelets. */
  readonly swell: Node<'float'>;
  readonly froth: Node<'float'>;
}

/**
 * @param fromEye Metres along X and Z.
 * @param exposure 1 under the open sky, and 0 in a cave, where no wind blows.
 * @param rain How hard it rains, 0 to 1.
 */
export function ripplesAt(
  waves: Texture,
  clock: Clock,
  fromEye: Node<'vec2'>,
  exposure: Node<'float'>,
  rain: Node<'float'>,
): Ripples {
  const [breeze, swell, middle, fine, finest] = [BREEZE, SWELL, WAVES, WAVELETS, BUBBLES].map((layer) =>
    sample(waves, clock, layer, fromEye),
  );
  const gust = smoothstep(0.45, 0.72, breeze.height).max(rain.mul(0.5)).mul(exposure).toVar();
  const small = middle.slope.add(fine.slope).mul(gust.mul(0.11).add(0.035));
  const slope = swell.slope.mul(0.04).add(small).mul(exposure.mul(0.5).add(0.5)).toVar();
  const splashes = rain
    .mul(exposure)
    .mul(smoothstep(0.02, 0.09, fromEye.fwidth().length()).oneMinus())
    .toVar();
  If(splashes.greaterThan(0), () => {
    slope.addAssign(
      rings(clock, WAVES, middle.tiles)
        .add(rings(clock, WAVELETS, fine.tiles))
        .mul(splashes),
    );
  });
  return { slope, gust, swell: swell.height, froth: fine.noise.add(finest.noise).sub(0.5) };
}

/** The slope of the rings that drops leave, one in each square of a layer. */
function rings(clock: Clock, layer: Layer, tiles: Node<'vec2'>): Node<'vec2'> {
  const side = Math.round(layer.metres / RING_SPACING);
  const squares = tiles.fract().mul(side).toVar();
  const id = squares.floor().dot(vec2(1, side)).toVar();
  const time = clock.node.mul(DROPS_A_SECOND).add(hash(id)).toVar();
  const drop = id.add(
    time
      .floor()
      .mod(16)
      .mul(side * side),
  );
  const outward = squares
    .fract()
    .sub(
      vec2(hash(drop.add(7)), hash(drop.add(9001)))
        .mul(0.4)
        .add(0.3),
    )
    .toVar();
  const age = time.fract().toVar();
  const pastFront = outward.length().sub(age.mul(0.3)).mul(14).toVar();
  const wave = pastFront.mul(4).sin().mul(pastFront.pow2().oneMinus().max(0)).mul(age.oneMinus().mul(0.4));
  return turnedBack(layer, outward.mul(wave.div(outward.length().add(0.01))));
}

function turnedBack({ heading }: Layer, along: Node<'vec2'>): Node<'vec2'> {
  const [cos, sin] = [Math.cos(heading), Math.sin(heading)];
  return vec2(along.dot(vec2(cos, -sin)), along.dot(vec2(sin, cos)));
}

const eye = new Vector3();

function sample(
  waves: Texture,
  clock: Clock,
  layer: Layer,
  fromEye: Node<'vec2'>,
): { tiles: Node<'vec2'>; slope: Node<'vec2'>; height: Node<'float'>; noise: Node<'float'> } {
  const { metres, heading, speed } = layer;
  const [cos, sin] = [Math.cos(heading), Math.sin(heading)];
  // The eye's place and the drift are reduced to a share of a tile in doubles, so ripples are as fine anywhere.
  const share = new Vector2();
  const phase = uniform(share)
    .setGroup(renderGroup)
    .onRenderUpdate(({ camera }) => {
      const { x, z } = camera ? eye.setFromMatrixPosition(camera.matrixWorld) : eye;
      return share.set(
        ((x * cos + z * sin - speed * clock.seconds) / metres) % 1,
        ((z * cos - x * sin) / metres) % 1,
      );
    });
  const turned = vec2(fromEye.dot(vec2(cos, sin)), fromEye.dot(vec2(-sin, cos)));
  const tiles = turned.div(metres).add(phase).toVar();
  const texel = texture(waves, tiles).toVar();
  return { tiles, slope: turnedBack(layer, texel.xy.sub(0.5)), height: texel.z, noise: texel.w };
}
