// Apart from the weather itself, so that the command line can list them without loading three.js.
export const WEATHERS = ['clear', 'rain', 'snow'] as const;

export type WeatherKind = (typeof WEATHERS)[number];
