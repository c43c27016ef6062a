// A glTF document while it is being filled. It holds each material, picture and model once.
import {
  type Accessor,
  type Buffer,
  Document,
  type Material,
  type Mesh,
  type Node,
  type Primitive,
  type Texture,
  type TypedArray,
} from '@gltf-transform/core';
import { type Box, perAxis, type Vec3 } from '../math/space.ts';
import { cached } from './cached.ts';
import type { Host } from './host.ts';
import type { ExportPart } from './parts.ts';
import type { Picture } from './pictures.ts';
import type { Triangles } from './triangles.ts';

export interface SceneOptions {
  /** The place in the world that becomes the file's origin. By default the two are the same. */
  readonly origin?: Vec3;
  /** Without them, all is in plain colours, and only leaves keep a small picture to cut them out. True by default. */
  readonly textures?: boolean;
}

export interface Counts {
  /** Of ground and water. */
  triangles: number;
  /** How many were written. */
  houses: number;
  /** How many were written. */
  plants: number;
}

export interface FilledDocument extends Readonly<Counts> {
  readonly document: Document;
  /** Holds all that is drawn, in world metres. An empty document has none. */
  readonly bounds: Box | undefined;
}

export class Scene {
  readonly document = new Document();
  readonly hasTextures: boolean;
  readonly counts: Counts = { triangles: 0, houses: 0, plants: 0 };
  /** Of all its accessors so far. */
  bytes = 0;

  readonly #origin: Vec3;
  readonly #root = this.document.createScene();
  readonly #parts = new Map<ExportPart, Node>();
  readonly #materials = new Map<string, Material>();
  readonly #meshes = new Map<string, Mesh>();
  readonly #primitives = new WeakMap<Triangles, Primitive>();
  readonly #textures = new Map<string, { texture: Texture; picture: Picture }>();
  #buffer: Buffer | undefined;
  #bounds: Box | undefined;

  constructor({ origin = [0, 0, 0], textures = true }: SceneOptions) {
    this.#origin = origin;
    this.hasTextures = textures;
    this.document.getRoot().setDefaultScene(this.#root).getAsset().generator = 'Karst';
  }

  /** Adds a node at a place in the world. Its translation is in doubles, so it is exact however far off that is. */
  node(part: ExportPart, name: string, place: Vec3): Node {
    const node = this.document
      .createNode(name)
      .setTranslation([...perAxis((axis) => place[axis] - this.#origin[axis])]);
    cached(this.#parts, part, () => {
      const group = this.document.createNode(part);
      this.#root.addChild(group);
      return group;
    }).addChild(node);
    return node;
  }

  /** Takes note that something is drawn in a box, which is measured from a place in the world. */
  cover({ min, max }: Box, from: Vec3 = [0, 0, 0]): void {
    const before = this.#bounds;
    this.#bounds = {
      min: perAxis((axis) => Math.min(from[axis] + min[axis], before?.min[axis] ?? Infinity)),
      max: perAxis((axis) => Math.max(from[axis] + max[axis], before?.max[axis] ?? -Infinity)),
    };
  }

  /** The mesh of this name. The first call makes it. */
  mesh(name: string, primitives: () => Primitive[]): Mesh {
    return cached(this.#meshes, name, () =>
      primitives().reduce((mesh, primitive) => mesh.addPrimitive(primitive), this.document.createMesh(name)),
    );
  }

  /** The material of this name. It starts matte, and the first call describes it. */
  material(name: string, describe: (material: Material) => void): Material {
    return cached(this.#materials, name, () => {
      const material = this.document.createMaterial(name).setMetallicFactor(0);
      describe(material);
      return material;
    });
  }

  texture(picture: Picture): Texture {
    return cached(this.#textures, picture.name, () => ({
      texture: this.document.createTexture(picture.name).setMimeType(picture.mimeType),
      picture,
    })).texture;
  }

  /** Primitives of the same triangles share their accessors. */
  primitive(triangles: Triangles, material: Material): Primitive {
    const primitive = this.#primitives.get(triangles)?.clone() ?? this.#store(triangles, material);
    this.#primitives.set(triangles, primitive);
    return primitive.setMaterial(material);
  }

  accessor(type: 'SCALAR' | 'VEC2' | 'VEC3' | 'VEC4', values: TypedArray): Accessor {
    this.#buffer ??= this.document.createBuffer();
    this.bytes += values.byteLength;
    return this.document.createAccessor('', this.#buffer).setType(type).setArray(values);
  }

  async finish(host: Host): Promise<FilledDocument> {
    for (const { texture, picture } of this.#textures.values()) texture.setImage(await picture.encode(host));
    return { document: this.document, bounds: this.#bounds, ...this.counts };
  }

  #store({ positions, normals, colors, uvs, indices }: Triangles, material: Material): Primitive {
    // glTF reserves the index 65535.
    const Indices = positions.length / 3 <= 0xffff ? Uint16Array : Uint32Array;
    const primitive = this.document
      .createPrimitive()
      .setIndices(this.accessor('SCALAR', new Indices(indices)))
      .setAttribute('POSITION', this.accessor('VEC3', new Float32Array(positions)))
      .setAttribute('NORMAL', this.accessor('VEC3', new Float32Array(normals)))
      .setAttribute('COLOR_0', this.accessor('VEC4', new Uint16Array(colors)).setNormalized(true));
    if (!material.getBaseColorTexture()) return primitive;
    return primitive.setAttribute('TEXCOORD_0', this.accessor('VEC2', new Float32Array(uvs)));
  }
}
