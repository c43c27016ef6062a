/** To two digits, such as "4.2 MB". */
export function describeBytes(bytes: number): string {
  const units = ['kB', 'MB', 'GB', 'TB', 'PB', 'EB'];
  const power = Math.min(Math.max(Math.floor(Math.log10(bytes) / 3), 1), units.length);
  return `${Number((bytes / 1000 ** power).toPrecision(2))} ${units[power - 1]}`;
}
