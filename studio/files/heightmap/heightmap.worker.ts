import { expose } from 'comlink';
import { HeightmapError, type ImportedMap, readHeightmap, type ScaleOptions } from 'karst/import';
import type { Job } from '../run-job.ts';
import { type Field, nameField } from './labels.ts';

export interface HeightmapOrder {
  readonly file: File;
  readonly scaleFile: File | undefined;
  readonly scale: ScaleOptions;
}

/** What the form can settle. An error would lose its fields on the way to the page. */
export interface Question {
  readonly message: string;
  readonly wanted: readonly Field[];
}

const importHeightmap: Job<HeightmapOrder, ImportedMap | Question> = ({ file, scaleFile, scale }) =>
  readHeightmap(file, { ...scale, scaleFile, nameOption: nameField }).catch((error) => ({
    message: error.message,
    wanted: error instanceof HeightmapError ? error.wanted : [],
  }));

expose(importHeightmap);
