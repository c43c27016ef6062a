/**
 * What recipes mean. It goes up when the same recipe and seed would give other ground, which the golden digests
 * detect. Saves, co-op and bakes carry it, and refuse to mix two.
 */
export const GENERATOR_VERSION = 1;
