/** What an export can hold. Each is a node at the root of the scene, under this name. */
export const EXPORT_PARTS = ['ground', 'water', 'buildings', 'plants'] as const;
/** One of `EXPORT_PARTS`. */
export type ExportPart = (typeof EXPORT_PARTS)[number];
