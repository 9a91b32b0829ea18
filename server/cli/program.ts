import { Command } from 'commander';
import { VERSION } from '../../schema/constants.ts';
import { collect, runs, type Run } from './command.ts';
import { outputLost } from './output.ts';

export const program = new Command('reticle')
  .description('Proof that a running app does what a coding agent says it does.')
  .version(VERSION)
  .exitOverride();
const command = (usage: string, description: string) => program.command(usage).description(description);

// Set-up
runs(
  command('init', 'wire this project and its agents, and get a first verdict')
    .option('-y, --yes', 'make the changes without asking')
    .option('--dry-run', 'show the changes and make none')
    .option('--app <dir>', "the app's folder, if the project has several")
    .option('--url <url>', 'the address of the app, if it is running already'),
  async () => (await import('../setup/init.ts')).init,
);
runs(
  command('doctor [url]', 'find why nothing connects').option('--app <dir>', "the app's folder"),
  async () => (await import('../setup/doctor.ts')).doctor,
);

// The daemon
runs(command('serve', 'run the daemon in the foreground'), async () => (await import('./serve.ts')).serve);
runs(command('mcp', 'serve MCP on stdio'), async (): Promise<Run> => {
  const { serveStdio } = await import('../mcp/stdio.ts');
  outputLost.addEventListener('abort', () => process.exit());
  return ({ root }) => serveStdio(root);
});
runs(command('status', "show the daemon's port, pid and sessions"), async () => (await import('./daemon.ts')).status);
runs(command('stop', 'stop the daemon'), async () => (await import('./daemon.ts')).stop);

// Driving
runs(command('open [url]', 'open the app in your own browser'), async () => (await import('./browse.ts')).open);
runs(
  command('drive [url]', 'open the app in a driven browser, for pictures and native input')
    .option('--headless', 'show no window')
    .option('--storage-state <file>', "start with the cookies and storage in this file of Playwright's"),
  async () => (await import('./browse.ts')).drive,
);
runs(
  command('spawn <command...>', 'make a command-line program a session: reticle spawn -- npm init').option(
    '--linger <seconds>',
    'how long the session waits for a verdict once the program has ended',
    '30',
  ),
  async () => (await import('./spawn.ts')).spawn,
);
runs(
  command('call <tool> [arguments]', 'call any tool, with its arguments as JSON'),
  async () => (await import('./call.ts')).call,
);

// Flows
runs(
  command('verify [url]', 'replay the saved flows in a headless browser')
    .option('--changed', 'only the flows that the gate would refuse')
    .option('--flow <name>', 'only this flow', collect)
    .option('--shard <i/n>', 'only this share of the flows, such as 1/4')
    .option('--parallel <n>', 'how many flows run at once')
    .option('--storage-state <file>', "start with a Playwright storage state's cookies and storage")
    .option('--junit <file>', 'write a JUnit report'),
  async () => (await import('./verify.ts')).verify,
);
runs(
  command('gate', "pass only if every flow is proved on today's files")
    .option('--since <ref>', "the base (default: the merge base with the remote's default branch)")
    .option('--db <file>', 'take the runs from this file instead', collect)
    .option('--strict', 'also refuse changed source that no flow covers')
    .option(
      '--accept <flow>',
      'allow this flow to be deleted or weakened; .reticle.json allows new ignore entries',
      collect,
    ),
  async () => (await import('./gate.ts')).gate,
);
runs(
  command('affected [files...]', 'list the flows that an edit touches')
    .option('--since <ref>', 'the base that changes are counted from')
    .option('--db <file>', 'take the runs from this file instead', collect),
  async () => (await import('./gate.ts')).affected,
);
runs(
  command('watch [url]', 'replay the flows that each saved edit outdates'),
  async () => (await import('./watch.ts')).watch,
);
runs(
  command('flow', 'work with a saved flow')
    .command('export <name>')
    .description('write a flow as a Playwright test')
    .option('-o, --out <file>', 'write to this file instead of printing'),
  async () => (await import('./flow-export.ts')).flowExport,
);

// History
runs(
  command('export <file>', 'write the log to one file, for gate, query and dashboard'),
  async () => (await import('./export.ts')).exportLog,
);
runs(
  command('query [sql]', 'read the log with SQL')
    .option('--csv', 'print CSV')
    .option('--db <file>', 'read this file instead', collect),
  async () => (await import('./query.ts')).query,
);
runs(
  command('audit', 'recompute every verdict and projection from the log').option(
    '--db <file>',
    'audit this file instead',
    collect,
  ),
  async () => (await import('./audit.ts')).audit,
);
runs(
  command('feedback', 'print the notes that agents have left about Reticle'),
  async () => (await import('./feedback.ts')).feedback,
);
runs(
  command('dashboard', 'open the verdicts, flows, gate and pictures in a browser')
    .option('--db <file>', 'serve this exported log instead, until Ctrl+C', collect)
    .option('--no-open', 'only print the address'),
  async () => (await import('./dashboard.ts')).dashboard,
);
