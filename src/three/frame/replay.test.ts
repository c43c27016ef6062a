import { BoxGeometry, LessDepth, Mesh, MeshBasicMaterial } from 'three/webgpu';
import { expect, test } from 'vitest';
import { FrameRecord } from '../../visibility/walk/frame-record.ts';
import { Replay } from './replay.ts';

const mesh = new Mesh(new BoxGeometry(), new MeshBasicMaterial());
const { geometry, material } = mesh;
/** One for each face of the box, and all of one building. They lie end to end, six indices each. The fourth is shell. */
const draws = geometry.groups.map((group, face) => ({
  object: mesh,
  geometry,
  material,
  group,
  building: {},
  cells: [face === 3 ? null : face],
  isCounted: true,
}));

function play(write) {
  const record = new FrameRecord();
  record.begin(draws.length);
  write(record);
  record.mark();
  const made = [];
  const replay = new Replay({});
  const submit = (object, _geometry, { depthFunc }, { start, count }) =>
    object === mesh && made.push(`${start}+${count}${depthFunc === LessDepth ? ' again' : ''}`);
  replay.play(record, draws, submit, true);
  return { made, replay };
}

test('ranges that lie end to end become one draw, and no others', () => {
  const { made, replay } = play((record) => {
    for (const face of [0, 1, 2, 4, 5, 3, 4]) record.draw(face);
  });
  expect(made).toEqual(['0+18', '24+12', '18+6', '24+6 again']);
  expect(replay).toMatchObject({ draws: 4, triangles: 14 });
});

test('a run takes in the hidden rooms between its ranges, but no shell', () => {
  const { made } = play((record) => {
    for (const face of [0, 2, 4]) record.draw(face);
  });
  expect(made).toEqual(['0+18', '24+6']);
});

test('a punch breaks a run, whatever lies on either side', () => {
  const { made } = play((record) => {
    record.draw(0);
    record.erase('punch', 3, 3);
    record.draw(1);
  });
  expect(made).toEqual(['0+6', '6+6']);
});
