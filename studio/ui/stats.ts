import type { Stage } from '../stage/stage.ts';
import { byId } from './page.ts';

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

export function showProgress(share: number): void {
  const bar = byId<HTMLProgressElement>('progress');
  if (bar.value !== share) bar.value = share;
}

export function showStats({ view, frameRate, backend }: Stage): void {
  if (!view) return;
  const { cpuMs, triangles, chunks, bytes, meshBytes, renderScale } = view.stats;
  const fps = frameRate.read();
  const building = view.progress < 1 ? `building ${Math.floor(view.progress * 100)}% · ` : '';
  const scale = renderScale < 1 ? ` at ${Math.round(renderScale * 100)}%` : '';
  byId('stats').textContent = [
    `${building}${fps.toFixed(fps < 10 ? 1 : 0)} fps${scale} · ${cpuMs.toFixed(1)} ms CPU · ${backend}`,
    `${compact.format(triangles)} triangles · ${chunks} chunks · ${Math.round((meshBytes + 2 * bytes) / 1e6)} MB`,
  ].join('\n');
}
