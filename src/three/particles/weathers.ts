// Apart from the weather itself, so that the command line can list them without loading three.js.
/** Every kind of weather. */
export const WEATHERS = ['clear', 'rain', 'snow'] as const;

/** What falls from the sky. */
export type WeatherKind = (typeof WEATHERS)[number];
