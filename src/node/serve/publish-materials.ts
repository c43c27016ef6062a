import { readFile } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import path from 'node:path';
import type { MaterialSources } from '../../three/index.ts';

export interface PublishedMaterials {
  /** The same materials, with addresses in place of paths. */
  readonly materials: MaterialSources | undefined;
  /** Answers a request, and returns true, if it is for one of those addresses. No other file can be had. */
  sendMap(url: string | undefined, response: ServerResponse): boolean;
}

export function publishMaterials(sources: MaterialSources | undefined, folder: string): PublishedMaterials {
  const files = [...new Set(Object.values(sources ?? {}).flatMap((source) => source.files ?? []))];
  // The end of its name says what a map shows.
  const urls = files.map(
    (file, index) => `${folder}/${index}/${path.basename(file).replace(/[^\w.-]/g, '_')}`,
  );
  const entries = Object.entries(sources ?? {}).map(([name, source]) => [
    name,
    { ...source, files: source.files?.map((file) => urls[files.indexOf(file)]) },
  ]);
  return {
    materials: sources && Object.fromEntries(entries),
    sendMap(url = '', response) {
      if (!urls.includes(url)) return false;
      readFile(files[urls.indexOf(url)]).then(
        (bytes) => response.writeHead(200, { 'cache-control': 'no-store' }).end(bytes),
        () => response.writeHead(404).end(),
      );
      return true;
    },
  };
}
