// The page's elements. Text reaches them only as text, never as markup.
import type { WorldView } from 'karst/three';

const byId = <Type extends HTMLElement>(id: string): Type => document.getElementById(id) as Type;

export const canvas = byId<HTMLCanvasElement>('view');
export const form = byId<HTMLFormElement>('controls');
export const worldPicker = byId<HTMLSelectElement>('world');
export const seedBox = byId<HTMLInputElement>('seed');
export const shuffleButton = byId<HTMLButtonElement>('shuffle');
export const hourSlider = byId<HTMLInputElement>('hour');
export const weatherPicker = byId<HTMLSelectElement>('weather');
export const qualityPicker = byId<HTMLSelectElement>('quality');
export const animateBox = byId<HTMLInputElement>('animate');
export const cellsBox = byId<HTMLInputElement>('cells');
export const freezeBox = byId<HTMLInputElement>('freeze');

export function showError(error: unknown): void {
  byId('message').textContent = error instanceof Error ? error.message : String(error);
  byId('message').hidden = false;
}

export function clearError(): void {
  byId('message').hidden = true;
}

export function showProgress(share: number): void {
  byId<HTMLProgressElement>('progress').value = share;
}

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

export function showStats(
  view: WorldView,
  { fps, speed, backend }: { fps: number; speed: number; backend: string },
): void {
  const { cpuMs, triangles, chunks, bytes, meshBytes, renderScale } = view.stats;
  const building = view.progress < 1 ? `building ${Math.floor(view.progress * 100)}% · ` : '';
  const scale = renderScale < 1 ? ` at ${Math.round(renderScale * 100)}%` : '';
  byId('stats').textContent = [
    `${building}${fps.toFixed(fps < 10 ? 1 : 0)} fps${scale} · ${cpuMs.toFixed(1)} ms CPU · ${Math.round(speed)} m/s · ${backend}`,
    `${compact.format(triangles)} triangles · ${chunks} chunks · ${Math.round((meshBytes + 2 * bytes) / 1e6)} MB`,
  ].join('\n');
}
