import { createInterface } from 'node:readline/promises';
import spawn from 'cross-spawn';
import { pathFrom } from '../../adapters/paths.ts';
import { messageOf, UserError } from '../../schema/user-error.ts';
import { EXIT, print, printable, type Run } from '../cli/command.ts';
import { registerAgents } from './agents.ts';
import { type App, chooseApp, versionProblem } from './app.ts';
import { shellOf, START_THE_APP, wireDesktop } from './desktop.ts';
import { firstVerdict, type FirstVerdict } from './first-verdict.ts';
import { type CommandLine, installCommand, launchOf, managerOf } from './package-manager.ts';
import { checkedUrl } from './page-check.ts';
import { Plan } from './plan.ts';
import { WIRING } from './wiring.ts';

interface Options {
  yes?: boolean;
  dryRun?: boolean;
  app?: string;
  url?: string;
}

export function planFor(root: string, app: App, url?: string): Plan {
  const plan = new Plan(root);
  wireDesktop(plan, app, () => WIRING[app.bundler](plan, app, url));
  registerAgents(plan, root, launchOf(root, app));
  return plan;
}

async function confirm(): Promise<boolean> {
  if (!process.stdin.isTTY) throw new UserError('Nothing was changed. Run it again with --yes to make these changes.');
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await prompt.question('Make these changes? [Y/n] ');
  prompt.close();
  return /^(y|$)/i.test(answer.trim());
}

function install([program, ...args]: CommandLine, { folder }: App): void {
  // Our own output may be JSON, so the package manager writes beside it.
  const { status, error } = spawn.sync(program, args, { cwd: folder, stdio: ['inherit', 2, 2] });
  if (status === 0) return;
  throw new Error(`\`${program} ${args.join(' ')}\` failed${error ? `: ${error.message}` : ''}. No config was edited.`);
}

const describe = ({ verified, claim, url, source }: FirstVerdict) =>
  `${verified}: ${claim} at ${url}${source ? ` (${source})` : ''}`;

export const init: Run<Options> = async ({ root, options }) => {
  const say = (line: string) => options.json || console.log(printable(line));
  const url = options.url && checkedUrl(options.url);
  const app = chooseApp(root, options.app);
  const unsupported = versionProblem(app);
  if (unsupported) throw new UserError(`${unsupported} Nothing was changed.`);
  const manager = await managerOf(app);
  const installation = installCommand(app, manager);
  let plan = planFor(root, app, url);
  const finish = (code: number, more: object, ...lines: string[]) => {
    const summary = {
      app: pathFrom(root, app.folder),
      framework: app.name,
      changed: plan.paths,
      manual: plan.manualSteps,
    };
    print(options, { ok: code === EXIT.pass, ...summary, ...more }, ...plan.manualSteps, ...lines);
    return code;
  };

  say(`Found ${app.name} in ${pathFrom(root, app.folder)}${app.manifest ? `, with ${manager}` : ''}.`);
  const hasWork = installation !== undefined || plan.changes.length > 0;
  if (!hasWork) say('Nothing to change.');
  if (hasWork && (options.dryRun || !options.yes))
    say(`${installation ? `$ ${installation.join(' ')}\n` : ''}${plan.diff}`);
  if (options.dryRun) return finish(EXIT.pass, { diff: plan.diff, install: installation }, 'This was a dry run.');
  if (hasWork && !options.yes && !(await confirm())) return finish(EXIT.fail, { changed: [] }, 'Nothing was changed.');

  if (installation) install(installation, app);
  // Files may have been edited during the question, and only now is it known where a workspace has put the package.
  plan = planFor(root, app, url);
  plan.apply();
  for (const path of plan.paths) say(`Wrote ${path}`);
  if (plan.manualSteps.length > 0)
    return finish(EXIT.fail, {}, 'Run `reticle init` again after that, to prove the wiring.');

  if (shellOf(app)) return finish(EXIT.pass, {}, START_THE_APP, 'Then `reticle doctor` shows whether it has.');

  say('Opening the app in a headless tab…');
  try {
    const verdict = await firstVerdict(app, manager, url);
    if (verdict.verified === 'yes')
      return finish(EXIT.pass, { verdict }, describe(verdict), 'Restart your agent to give it the tools.');
    const code = verdict.verified === 'no' ? EXIT.fail : EXIT.unknown;
    return finish(code, { verdict }, describe(verdict), `The app is wired, but: ${verdict.details}`);
  } catch (error) {
    return finish(EXIT.fail, { problem: messageOf(error) }, `No verdict. ${messageOf(error)}`);
  }
};
