// A tuned recipe is shelved beside the one that it came from, so that neither hides the other.
const TUNED = ' (tuned)';

export const untuned = (label: string): string =>
  label.endsWith(TUNED) ? label.slice(0, -TUNED.length) : label;

export const tuned = (label: string): string => untuned(label) + TUNED;
