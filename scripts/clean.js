// The compiler leaves behind what it once made of a file that has since moved, and npm would pack it.
import { rmSync } from 'node:fs';

rmSync('dist', { recursive: true, force: true });
