/** Returns a function that shows a share, 0 to 1, on stderr: in place on a terminal, and by quarters in a log. */
export function showProgress(label: string): (share: number) => void {
  const { stderr } = process;
  const step = stderr.isTTY ? 1 : 25;
  let shown = -1;
  return (share) => {
    const percent = Math.floor((share * 100) / step) * step;
    if (percent <= shown) return;
    shown = percent;
    stderr.write(`${label}: ${percent}%${stderr.isTTY && percent < 100 ? '\r' : '\n'}`);
  };
}
