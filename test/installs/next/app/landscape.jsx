'use client';
import { WorldView } from 'karst/three';
import { useEffect } from 'react';

/** The server renders this too, so it loads `karst/three` with no DOM. */
export function Landscape() {
  useEffect(() => void import('../snippet.js'), []);
  return <p>{Object.getOwnPropertyNames(WorldView.prototype).join(' ')}</p>;
}
