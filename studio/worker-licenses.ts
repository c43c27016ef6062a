// Vite's list of licences leaves out the packages that only a worker bundles.
import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Plugin } from 'vite';

const PACKAGE_FOLDER = /^.*\/node_modules\/(@[^/]+\/)?[^/]+/;

/** `gather` goes into each worker's build, and `append` into the page's. */
export function workerLicenses(fileName: string): { gather: Plugin; append: Plugin } {
  const folders = new Set<string>();
  return {
    gather: {
      name: 'gather-worker-licenses',
      renderChunk(_, { moduleIds }) {
        for (const folder of moduleIds.flatMap((id) => PACKAGE_FOLDER.exec(id)?.[0] ?? []))
          folders.add(folder);
      },
    },
    append: {
      name: 'append-worker-licenses',
      writeBundle({ dir = '' }) {
        const file = path.join(dir, fileName);
        const listed = readFileSync(file, 'utf8');
        const notices = [...folders].sort().map(noticeOf);
        appendFileSync(file, notices.filter((notice) => !listed.includes(notice.split('\n')[1])).join(''));
      },
    },
  };
}

function noticeOf(folder: string): string {
  const read = (file: string): string => readFileSync(path.join(folder, file), 'utf8').trim();
  const { name, version, license } = JSON.parse(read('package.json'));
  const texts = readdirSync(folder)
    .filter((file) => /^licen[cs]e/i.test(file))
    .map(read);
  return `\n## ${name} - ${version} (${license})\n\n${texts.join('\n\n')}\n`;
}
