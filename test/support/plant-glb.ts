import { Document, NodeIO } from '@gltf-transform/core';

/** The bytes of a GLB that holds one geometry, under a node that scales it, with a colour or a PNG. */
export function plantGlb(geometry, { color = [1, 1, 1, 1], png = undefined }) {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessorOf = ({ array }, type) =>
    document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const material = document.createMaterial().setBaseColorFactor(color);
  if (png) {
    const texture = document.createTexture('leaves').setImage(png).setMimeType('image/png');
    material.setBaseColorTexture(texture).setAlphaMode('MASK');
  }
  const { position, normal, uv } = geometry.attributes;
  const primitive = document
    .createPrimitive()
    .setIndices(accessorOf(geometry.index, 'SCALAR'))
    .setAttribute('POSITION', accessorOf(position, 'VEC3'))
    .setAttribute('NORMAL', accessorOf(normal, 'VEC3'))
    .setAttribute('TEXCOORD_0', accessorOf(uv, 'VEC2'))
    .setMaterial(material);
  const plant = document.createNode().setMesh(document.createMesh().addPrimitive(primitive));
  document.createScene().addChild(document.createNode().setScale([0.01, 0.01, 0.01]).addChild(plant));
  return new NodeIO().writeBinary(document);
}

export const urlOf = (bytes) => `data:model/gltf-binary;base64,${Buffer.from(bytes).toString('base64')}`;
