// Tweakpane moves a slider to any finger that lands on it, so a swipe to scroll the panel would change the world.

/** Pixels that a finger moves before its way is judged. */
const SLOP = 8;

/** Lets a slider's track hear only of fingers that go along it. A tap still reaches it, as a click. */
export function ignoreScrolling(track: HTMLElement): void {
  let start: Touch;
  let isSliding: boolean | undefined;
  const filter = (event: TouchEvent): void => {
    const [touch] = event.changedTouches;
    if (event.type === 'touchstart') [start, isSliding] = [touch, undefined];
    const [across, down] = [touch.clientX - start.clientX, touch.clientY - start.clientY].map(Math.abs);
    if (Math.hypot(across, down) > SLOP) isSliding ??= across > down;
    if (!isSliding) event.stopImmediatePropagation();
  };
  track.style.touchAction = 'pan-y';
  for (const type of ['touchstart', 'touchmove', 'touchend'] as const)
    track.addEventListener(type, filter, { capture: true, passive: true });
}
