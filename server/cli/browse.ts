import { resolve } from 'node:path';
import { readConfig } from '../../adapters/config.ts';
import { ensureDaemon } from '../../adapters/daemon-client.ts';
import { callTool } from '../../adapters/daemon-requests.ts';
import { UserError } from '../../schema/user-error.ts';
import { findApps } from '../setup/app.ts';
import { shellOf, START_THE_APP } from '../setup/desktop.ts';
import { diagnose } from '../setup/diagnosis.ts';
import { EXIT, print, printable, withScheme, type Run } from './command.ts';

export const drive: Run<{ headless?: boolean; storageState?: string }> = async ({ root, args: [url], options }) => {
  const outcome = await callTool(root, {
    tool: 'lease',
    args: {
      action: 'acquire',
      url: withScheme(url),
      shared: true,
      headed: !options.headless,
      storageState: options.storageState && resolve(options.storageState),
    },
  });
  if ('error' in outcome) {
    const details = typeof outcome.details === 'string' ? `\n${outcome.details}` : '';
    console.error(printable(`reticle: ${outcome.error}${details}`));
    return EXIT.fail;
  }
  const { sessionId, url: at, bootError } = outcome.result as { sessionId: string; url: string; bootError?: unknown };
  print(
    options,
    outcome.result,
    `Driving ${at} as session ${sessionId}.`,
    ...(bootError ? [`It started with an error: ${JSON.stringify(bootError)}`] : []),
    options.headless ? 'To close it, run `reticle stop`.' : 'Close its window when you are done.',
  );
  return EXIT.pass;
};

async function addressOfApp(root: string): Promise<string> {
  const { url, problem } = await diagnose(root, { url: readConfig(root).url, timeoutMs: 5000 });
  if (url === undefined) throw new UserError(problem ?? 'Name the URL of the app.');
  return url;
}

export const open: Run = async ({ root, args: [given], options }) => {
  if (given === undefined && !readConfig(root).url && findApps(root).every(shellOf))
    return print(options, { desktop: true }, START_THE_APP);
  const url = withScheme(given) ?? (await addressOfApp(root));
  if (!URL.canParse(url) || !/^https?:/.test(url)) throw new UserError('Name a full http or https URL.');
  await ensureDaemon(root);
  const { default: launch } = await import('open');
  await launch(new URL(url).href);
  print(options, { url }, `Asked your browser to open ${url}. \`reticle status\` lists the tab once it connects.`);
};
