import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { constants, homedir } from 'node:os';
import path from 'node:path';

const MANIFEST = 'vk_swiftshader_icd.json';
const PACKAGED_FOLDERS = [
  '/usr/lib/chromium',
  '/usr/lib64/chromium',
  '/usr/lib/chromium-browser',
  '/usr/lib64/chromium-browser',
  '/opt/google/chrome',
  '/opt/microsoft/msedge',
];
/** Linux's value, which `os.constants.dlopen` lacks. */
const RTLD_NODELETE = 0x1000;

function subfolders(folder: string): string[] {
  if (!existsSync(folder)) return [];
  const entries = readdirSync(folder, { withFileTypes: true });
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => path.join(folder, name));
}

function chromiumFolders(): string[] {
  const { KARST_CHROMIUM, PLAYWRIGHT_BROWSERS_PATH } = process.env;
  const chosen =
    KARST_CHROMIUM && existsSync(KARST_CHROMIUM) ? [path.dirname(realpathSync(KARST_CHROMIUM))] : [];
  const playwright = PLAYWRIGHT_BROWSERS_PATH ?? path.join(homedir(), '.cache/ms-playwright');
  return [...chosen, ...PACKAGED_FOLDERS, ...subfolders(playwright).flatMap(subfolders)];
}

/**
 * Offers Vulkan the SwiftShader driver of an installed Chromium. A real GPU is still preferred, and so are
 * drivers named in `VK_DRIVER_FILES`. Only Linux needs this: macOS always has Metal, and Windows has WARP.
 */
export function offerSoftwareDriver(): void {
  if (process.platform !== 'linux') return;
  const folder = chromiumFolders().find((candidate) => existsSync(path.join(candidate, MANIFEST)));
  if (!folder) return;

  process.env.VK_ADD_DRIVER_FILES ??= path.join(folder, MANIFEST);
  try {
    // A machine with no GPU seldom has the Vulkan loader. Dawn asks for it by name, and finds this copy.
    const flags = constants.dlopen.RTLD_LAZY | RTLD_NODELETE;
    process.dlopen({ exports: {} }, path.join(folder, 'libvulkan.so.1'), flags);
  } catch {
    // Node always objects that the library is not an addon, but the flag keeps it loaded.
  }
}
