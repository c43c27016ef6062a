/** Makes a value the newest of a map, and forgets the oldest if that leaves more than `most`. Returns the value. */
export function keep<Key, Value>(map: Map<Key, Value>, key: Key, value: Value, most: number): Value {
  map.delete(key);
  map.set(key, value);
  if (map.size > most) map.delete(map.keys().next().value as Key);
  return value;
}
