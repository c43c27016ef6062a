// Files that are dragged onto the page.
import './files.css';

/** Files by their path, which has folders in it if a folder was dropped. */
export type Batch = ReadonlyMap<string, File>;

/** A model's folder holds some dozens. */
const MOST_FILES = 2000;
/** A drag that is over the page says so again within this time. No event tells reliably that it has left. */
const DRAG_PULSE_MS = 400;

/** A browser would leave the page to show a dropped file or link, even while the page is still loading. */
export function stayOnDrop(): void {
  const stay = (event: DragEvent): void => {
    const isTyping = (event.target as Element).matches?.('input:not([type]), textarea');
    if (hasFiles(event) || !isTyping) event.preventDefault();
  };
  addEventListener('dragover', stay);
  addEventListener('drop', stay);
}

export function listenForDrops(open: (batch: Batch) => unknown): void {
  let timer: number | undefined;
  const endDrag = (): void => document.body.classList.remove('dropping');
  addEventListener('dragover', (event) => {
    if (!hasFiles(event)) return;
    document.body.classList.add('dropping');
    clearTimeout(timer);
    timer = window.setTimeout(endDrag, DRAG_PULSE_MS);
  });
  addEventListener('drop', async (event) => {
    endDrag();
    if (hasFiles(event)) await open(await batchIn(event.dataTransfer as DataTransfer));
  });
}

export const batchOf = (files: Iterable<File>): Batch => new Map([...files].map((file) => [file.name, file]));

const hasFiles = ({ dataTransfer }: DragEvent): boolean => dataTransfer?.types.includes('Files') ?? false;

async function batchIn({ items, files }: DataTransfer): Promise<Batch> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (entries.every(({ isFile }) => isFile)) return batchOf(files);
  const batch = new Map<string, File>();
  for (const entry of entries) await gather(entry, batch);
  if (batch.size === 0) throw new Error(`The folder ${entries[0].name} is empty.`);
  return batch;
}

async function gather(entry: FileSystemEntry, batch: Map<string, File>): Promise<void> {
  // Such as .DS_Store and .git.
  if (entry.name.startsWith('.')) return;
  if (batch.size === MOST_FILES) throw new Error(`A drop may hold ${MOST_FILES} files at most.`);
  if (entry.isFile) {
    const file = await new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle));
    batch.set(entry.fullPath.slice(1), file);
    return;
  }
  // A folder is listed a part at a time.
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const readPart = (): Promise<FileSystemEntry[]> =>
    new Promise((...settle) => reader.readEntries(...settle));
  for (let part = await readPart(); part.length > 0; part = await readPart())
    for (const child of part) await gather(child, batch);
}
