import type { ImportedMap } from 'karst/import';
import type { Studio } from '../../studio.ts';
import { showMessage, showNotice } from '../../ui/messages.ts';
import { runJob } from '../run-job.ts';
import type { HeightmapOrder, Question } from './heightmap.worker.ts';
import { ScaleForm } from './scale-form.ts';

/** Makes a heightmap the world, and asks for whatever the file does not say. */
export function openHeightmap(file: File, scaleFile: File | undefined, studio: Studio): Promise<void> {
  const form = new ScaleForm(file.name);

  const attempt = async (): Promise<void> => {
    const order: HeightmapOrder = { file, scaleFile, scale: form.scale };
    const worker = new Worker(new URL('./heightmap.worker.ts', import.meta.url), { type: 'module' });
    const outcome = await runJob<HeightmapOrder, ImportedMap | Question>(
      worker,
      order,
      `Importing ${file.name}`,
    );
    if (!outcome) return;
    if ('recipe' in outcome) return show(outcome);
    // With no answers yet, nothing in the form can be at fault.
    if (outcome.wanted.length === 0 && form.isBlank) throw new Error(outcome.message);
    return ask(outcome);
  };
  const ask = async (question: Question): Promise<void> => {
    if (await form.ask(question)) await attempt();
  };
  const show = async (map: ImportedMap): Promise<void> => {
    if (!(await studio.showRecipe(map.recipe, { label: file.name }))) return;
    const caption = `${file.name}: ${describe(map)}`;
    if (map.notes.length === 0) return showNotice(caption);
    const message = map.notes.join(' ');
    showMessage(`${caption}\n${message}`, { 'Change that': () => ask({ message, wanted: [] }) });
  };
  return attempt();
}

function describe({ size, spacing, heights, voids }: ImportedMap): string {
  const [width, depth] = size.map((count, axis) =>
    Number((((count - 1) * spacing[axis]) / 1000).toPrecision(3)),
  );
  const [low, high] = heights.map((metres) => Number(metres.toPrecision(4)));
  const filled = voids > 0 ? ` ${voids} samples with no data were filled.` : '';
  return `${width} × ${depth} km, from ${low} to ${high} m high.${filled}`;
}
