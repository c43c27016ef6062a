// The likeness of another player: a caver with a helmet and a pack, 1.8 m tall, who faces -Z.
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import {
  type BufferGeometry,
  CapsuleGeometry,
  Color,
  type ColorRepresentation,
  CylinderGeometry,
  Float32BufferAttribute,
  Group,
  MathUtils,
  Mesh,
  MeshStandardNodeMaterial,
  SphereGeometry,
} from 'three/webgpu';

const COLORS = { skin: 0xd9a57c, trousers: 0x3a4250, leather: 0x5d4029, helmet: 0xf2ead6, dark: 0x1c1a19 };
/** Metres that two steps cover. */
const STRIDE = 2.4;
/** Limbs swing by this many radians, from this many metres a second up. */
const FULL_SWING = { radians: 0.75, speed: 4 };

/** All figures share it, and so one shader. */
const material = new MeshStandardNodeMaterial({ vertexColors: true, roughness: 0.75 });

type Piece = readonly [BufferGeometry, ColorRepresentation];

const ball = (radius: number): BufferGeometry => new SphereGeometry(radius, 16, 12);
const pill = (radius: number, length: number): BufferGeometry => new CapsuleGeometry(radius, length, 6, 16);
const disc = (radius: number, thickness: number): BufferGeometry =>
  new CylinderGeometry(radius, radius, thickness, 20);

/** One rigid part, which turns about its joint. */
function part(x: number, y: number, pieces: Piece[]): Mesh {
  const painted = pieces.map(([geometry, color]) => {
    const rgb = new Color(color).toArray();
    const colors = Array.from({ length: geometry.attributes.position.count }, () => rgb).flat();
    return geometry.setAttribute('color', new Float32BufferAttribute(colors, 3));
  });
  const mesh = new Mesh(mergeGeometries(painted), material);
  mesh.position.set(x, y, 0);
  return mesh;
}

const torso = (coat: ColorRepresentation): Mesh =>
  part(0, 1.06, [
    [pill(0.23, 0.3).scale(1, 1, 0.78), coat],
    [disc(0.236, 0.07).scale(1, 1, 0.79).translate(0, -0.15, 0), COLORS.leather],
    [pill(0.17, 0.14).scale(1, 1, 0.65).translate(0, 0.05, 0.22), COLORS.leather],
    [
      pill(0.07, 0.28)
        .rotateZ(Math.PI / 2)
        .translate(0, 0.31, 0.23),
      COLORS.helmet,
    ],
  ]);

const head = (coat: ColorRepresentation): Mesh =>
  part(0, 1.44, [
    [ball(0.17).translate(0, 0.15, 0), COLORS.skin],
    [ball(0.022).translate(-0.06, 0.15, -0.15), COLORS.dark],
    [ball(0.022).translate(0.06, 0.15, -0.15), COLORS.dark],
    [new SphereGeometry(0.18, 16, 8, 0, 2 * Math.PI, 0, Math.PI / 2).translate(0, 0.2, 0), COLORS.helmet],
    [disc(0.205, 0.02).translate(0, 0.205, -0.015), coat],
    [
      disc(0.045, 0.06)
        .rotateX(Math.PI / 2)
        .translate(0, 0.28, -0.17),
      0xffd257,
    ],
  ]);

const arm = (side: number, coat: ColorRepresentation): Mesh =>
  part(side * 0.26, 1.3, [
    [
      pill(0.07, 0.36)
        .translate(0, -0.2, 0)
        .rotateZ(side * 0.14),
      coat,
    ],
    [ball(0.072).translate(side * 0.066, -0.47, 0), COLORS.skin],
  ]);

const leg = (side: number): Mesh =>
  part(side * 0.105, 0.8, [
    [pill(0.092, 0.54).translate(0, -0.35, 0), COLORS.trousers],
    [
      pill(0.09, 0.1)
        .rotateX(Math.PI / 2)
        .translate(0, -0.71, -0.04),
      COLORS.leather,
    ],
  ]);

/** Its origin is at its feet. */
export class Figure extends Group {
  readonly #head: Mesh;
  /** Those at even places swing together, and against the others. */
  readonly #limbs: Mesh[];
  #walked = 0;

  constructor(coat: ColorRepresentation) {
    super();
    this.#head = head(coat);
    this.#limbs = [arm(-1, coat), arm(1, coat), leg(1), leg(-1)];
    this.add(torso(coat), this.#head, ...this.#limbs);
  }

  /** Swings its limbs for some seconds at a speed in metres a second. */
  stride(speed: number, seconds: number): void {
    this.#walked += Math.min(speed, 2 * FULL_SWING.speed) * seconds;
    const reach = FULL_SWING.radians * Math.min(speed / FULL_SWING.speed, 1);
    const swing = reach * Math.sin((2 * Math.PI * this.#walked) / STRIDE);
    for (const [index, limb] of this.#limbs.entries()) limb.rotation.x = index % 2 ? -swing : swing;
  }

  /** In radians: its body turns left from -Z, and its head tilts up. */
  gaze(yaw: number, pitch: number): void {
    this.rotation.y = yaw;
    this.#head.rotation.x = MathUtils.clamp(pitch, -0.6, 0.7);
  }

  override dispose(): void {
    for (const mesh of this.children as Mesh[]) mesh.geometry.dispose();
    super.dispose();
  }
}
