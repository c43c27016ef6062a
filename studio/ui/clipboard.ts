import { showMessage, showNotice } from './messages.ts';
import { byId, create } from './page.ts';

/** A page that is not from https or localhost has no clipboard, and nor has one in most frames. */
export async function copyText(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    showNotice('Copied.');
  } catch {
    showText(text);
  }
}

function showText(value: string): void {
  const box = create('textarea', { value, readOnly: true, rows: 6, cols: 36, ariaLabel: 'Text to copy' });
  showMessage('This page may not use the clipboard. Copy the text from here.');
  byId('message').querySelector('p')?.after(box);
  box.select();
}
