import { Option } from 'commander';
import { LANDMARK_KINDS, type Landmark, type LandmarkQuery } from '../../index.ts';
import { levelDistance } from '../../math/space.ts';
import { spawnIfAny } from '../../world/map/draw-map.ts';
import * as parse from '../parse.ts';

import { openNamedWorld, report, type WorldFlags, worldCommand } from '../world-command.ts';

interface FindFlags extends WorldFlags, LandmarkQuery {
  radius: number;
  limit: number;
}

type Finding = Landmark & { distance: number };

export const findCommand = worldCommand('find')
  .description('list the landmarks around a place, nearest first')
  .addOption(new Option('--kind <kind>', 'only landmarks of this kind').choices(LANDMARK_KINDS))
  .option('--near <x,y,z>', 'where to look, in metres; y is ignored (default: the spawn)', parse.place)
  .option('--radius <metres>', 'how far to look', parse.numberFrom(0, 10_000), 1000)
  .option('--limit <count>', 'the most to list', parse.integerFrom(1, 1_000_000), 20)
  .action(async (name: string, flags: FindFlags) => {
    const world = await openNamedWorld(name, flags);
    const { kind, radius, limit, near = spawnIfAny(world) ?? [0, 0, 0] } = flags;
    const found = world.landmarks({ kind, near, radius });
    const landmarks = found
      .slice(0, limit)
      .map((landmark) => ({ ...landmark, distance: levelDistance(landmark.position, near) }));

    const area = `within ${radius} m of ${near.map(tenths)}`;
    const text =
      found.length > 0
        ? `${tabulate(landmarks)}\n\n${landmarks.length} of ${found.length} ${area}`
        : `No ${kind ?? 'landmark'} ${area}`;
    report(flags, { seed: world.seed, near, radius, total: found.length, landmarks }, text);
  });

const tenths = (metres: number): number => Number(metres.toFixed(1));

/** Positions are written as other commands take them. */
function tabulate(findings: readonly Finding[]): string {
  const rows = findings.map(({ kind, stratum = '-', distance, position, id }) => [
    kind,
    stratum,
    `${Math.round(distance)} m`,
    position.map(tenths).join(),
    id,
  ]);
  return formatTable([['KIND', 'STRATUM', 'DISTANCE', 'POSITION', 'ID'], ...rows]);
}

/** Lines up rows of cells in columns. */
function formatTable(rows: readonly (readonly string[])[]): string {
  const widths = rows[0].map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column].length), 0),
  );
  const lines = rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column])).join('  '));
  return lines.map((line) => line.trimEnd()).join('\n');
}
