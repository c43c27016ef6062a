/** Lets a page's own loop run until it has drawn ground, then stops it and sets `globalThis.outcome`. */
export function watch(renderer, view) {
  const timer = setInterval(() => {
    if (view.stats.chunks === 0 || view.stats.triangles === 0) return;
    clearInterval(timer);
    renderer.setAnimationLoop(() => {
      view.render();
      globalThis.outcome = { picture: renderer.domElement.toDataURL(), isIsolated: crossOriginIsolated };
      renderer.setAnimationLoop(null);
    });
  }, 100);
}
