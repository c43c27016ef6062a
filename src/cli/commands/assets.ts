import { downloadAssets } from '../../node/index.ts';
import { showProgress } from '../progress.ts';
import { command, report } from '../world-command.ts';

export const assetsCommand = command('assets')
  .description('download scanned materials, for the --assets option of render, view and serve')
  .argument('[folder]', 'where to keep them', 'assets')
  .option('--manifest <file>', "a list of files, in place of the package's own")
  .option('--base <url>', "a mirror, in place of the manifest's own host")

  .action(async (folder: string, flags: { manifest?: string; base?: string; json?: boolean }) => {
    const { manifest, base } = flags;
    const result = await downloadAssets(folder, { manifest, base, onProgress: showProgress('Downloading') });
    const counts = `${result.downloaded.length} files downloaded, ${result.skipped.length} there already`;
    report(flags, { folder, ...result }, `${counts}. Use them with --assets ${folder}`);
  });
