// Gives tests the library's saves, and the database under them.
import { openDB } from 'idb';
import { deleteBrowserSave, exportSave, importBrowserSave, listBrowserSaves, openBrowserSave } from 'karst';

const codeOf = (attempt: Promise<unknown>) =>
  attempt.then(
    () => 'done',
    ({ code }) => code,
  );

Object.assign(window, {
  codeOf,
  deleteBrowserSave,
  exportSave,
  importBrowserSave,
  listBrowserSaves,
  openBrowserSave,
  openDB,
});
