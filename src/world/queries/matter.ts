// All in a world that stops a ray or a capsule: ground, houses, shut doors, trunks, boulders and obstacles.
import type { FieldReader } from '../../field/compile.ts';
import { checkPoint } from '../../math/check.ts';
import { KarstError } from '../../math/error.ts';
import { checkRange } from '../../math/options.ts';
import { distanceBetween, pointBetween, type Vec3 } from '../../math/space.ts';
import { addScaled, scaled } from '../../math/vectors.ts';
import type { Ground } from '../assembly/ground.ts';
import type { EditLog } from '../edits/edit-log.ts';
import type { Hamlets } from '../houses/hamlets.ts';
import type { Plants } from '../plants/plants.ts';
import { GroundPieces } from './ground-pieces.ts';
import type { RayHit } from './hit.ts';
import { HousePieces } from './house-pieces.ts';
import { castAtHouses, type HouseStates } from './house-rays.ts';
import { Obstacles } from './obstacles.ts';
import type { PieceSource, PieceVisitor, Reach } from './pieces.ts';
import { PlantPieces } from './plant-pieces.ts';
import { castRay, groundAt, pointOn, type Ray, rayOf } from './ray.ts';
import { type Capsule, type Contact, overlap, sweep } from './sweep.ts';

/** What matter is made from. */
export interface Makings extends HouseStates {
  readonly voxelSize: number;
  readonly editLog: EditLog;
  readonly ground: Ground | undefined;
  readonly plants: Plants | undefined;
  readonly hamlets: Hamlets | undefined;
}

/** In metres: the largest capsule, and how far one may be swept. */
const SWEEP_LIMITS = { radius: 8, length: 16, distance: 1000 } as const;

/** Metres short of a building at which a ray stops, so that another can start from there. */
const CLEARANCE = 1e-4;
/** Metres that a capsule is swept at a time, so that only the ground along its way is cut. */
const LEG = 3;

export class Matter implements PieceSource {
  readonly obstacles = new Obstacles();

  readonly #field: FieldReader;
  readonly #world: Makings;
  readonly #ground: GroundPieces;
  readonly #houses: HousePieces | undefined;
  readonly #plants: PlantPieces | undefined;

  constructor(field: FieldReader, world: Makings) {
    const { voxelSize, editLog, ground, plants, hamlets } = world;
    this.#field = field;
    this.#world = world;
    this.#ground = new GroundPieces(field, editLog, voxelSize);
    this.#houses = hamlets && new HousePieces(hamlets, world);
    this.#plants = plants && ground && new PlantPieces(plants, ground, editLog);
  }

  visit(reach: Reach, visit: PieceVisitor): void {
    this.#ground.visit(reach, visit);
    this.#houses?.visit(reach, visit);
    this.#plants?.visit(reach, visit);
    this.obstacles.visit(reach, visit);
  }

  /** What a capsule reaches into, or lies wholly inside. */
  intrusion(capsule: Capsule): Contact | undefined {
    const point = pointBetween(capsule.from, capsule.to, 0.5);
    const contact = overlap(this, capsule);
    const house = contact ? undefined : this.#houses?.around(point);
    if (contact || !(house || this.#ground.contains(point))) return contact;
    return {
      share: 0,
      point,
      normal: [0, 1, 0],
      isBehind: true,
      owner: house && { material: 'house', house },
    };
  }

  raycast(origin: Vec3, direction: Vec3, maxDistance: number): RayHit | null {
    const { voxelSize } = this.#world;
    const ray = rayOf(origin, direction, maxDistance, voxelSize);
    const upTo = (hit: RayHit | null): Ray => (hit ? { ...ray, length: hit.distance } : ray);
    const onGround = castRay(this.#field, ray, voxelSize);
    const onHouse = this.#castAtHouses(upTo(onGround)) ?? onGround;
    return this.#castAtObstacles(upTo(onHouse)) ?? onHouse;
  }

  sweepCapsule(capsule: Capsule, direction: Vec3, maxDistance: number): RayHit | null {
    checkCapsule(capsule);
    checkRange('maxDistance', maxDistance, 0, SWEEP_LIMITS.distance);
    const { direction: way, length } = rayOf(capsule.from, direction, maxDistance, this.#world.voxelSize);
    const hitOf = ({ point, normal, owner }: Contact, distance: number): RayHit => ({
      point,
      normal,
      distance,
      ...(owner ?? { material: groundAt(this.#field, point, this.#world.voxelSize).material }),
    });
    const intrusion = this.intrusion(capsule);
    if (intrusion) return hitOf(intrusion, 0);
    for (let gone = 0; gone < length; gone += LEG) {
      const [from, to] = [capsule.from, capsule.to].map((end) => addScaled(end, way, gone));
      const leg = Math.min(LEG, length - gone);
      const contact = sweep(this, { from, to, radius: capsule.radius }, scaled(way, leg));
      if (contact) return hitOf(contact, gone + contact.share * leg);
    }
    return null;
  }

  waterLevel(x: number, y: number, z: number): number | null {
    const level = this.#field.density(x, y, z, 'water');
    return y < level && this.#field.density(x, y, z) >= 0 ? level : null;
  }

  waterDepth(x: number, y: number, z: number): number {
    const here = this.waterLevel(x, y, z);
    const bed = this.raycast([x, y, z], [0, -1, 0], Infinity)?.point;
    const level = here ?? (bed ? this.waterLevel(...bed) : null);
    return level === null ? 0 : level - (bed?.[1] ?? -Infinity);
  }

  #castAtHouses(ray: Ray): RayHit | undefined {
    const { hamlets } = this.#world;
    const hit = hamlets && castAtHouses(hamlets, this.#world, ray);
    if (!hit) return undefined;
    const distance = Math.max(hit.distance - CLEARANCE, 0);
    return {
      point: pointOn(ray, distance),
      normal: hit.normal,
      distance,
      material: 'house',
      house: hit.house,
    };
  }

  #castAtObstacles(ray: Ray): RayHit | undefined {
    const { origin, direction, length } = ray;
    const contact = sweep(
      this.obstacles,
      { from: origin, to: origin, radius: 0 },
      scaled(direction, length),
      CLEARANCE,
    );
    if (!contact?.owner) return undefined;
    const distance = contact.share * length;
    return { point: pointOn(ray, distance), normal: contact.normal, distance, ...contact.owner };
  }
}

function checkCapsule(capsule: Capsule): void {
  checkPoint(capsule?.from, 'capsule.from');
  checkPoint(capsule.to, 'capsule.to');
  checkRange('capsule.radius', capsule.radius, 0, SWEEP_LIMITS.radius);
  const length = distanceBetween(capsule.from, capsule.to);
  if (length > SWEEP_LIMITS.length)
    throw new KarstError(`the capsule's ends are ${length} m apart, and the limit is ${SWEEP_LIMITS.length}`);
}
