import type { NameOption, ScaleOptions } from 'karst/import';

export type Field = keyof ScaleOptions;

export const LABELS: Record<Field, string> = {
  spacing: 'Spacing',
  range: 'Range',
  size: 'Size',
  byteOrder: 'Byte order',
  heightUnit: 'Height unit',
};

export const nameField: NameOption = (field, value) =>
  value ? `${LABELS[field]} “${value}”` : `the ${LABELS[field]}`;
