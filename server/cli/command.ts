import type { Command } from 'commander';
import { findRoot } from '../../adapters/project.ts';
import { realpathSync, statSync } from 'node:fs';
import { UserError } from '../../schema/user-error.ts';

export const EXIT = { pass: 0, fail: 1, usage: 2, unknown: 3 } as const;

export interface Invocation<Options = object> {
  root: string;
  args: string[];
  options: Options & { json?: boolean };
}

/** A command's body. It returns the exit code, or nothing for success. */
export type Run<Options = object> = (invocation: Invocation<Options>) => Promise<number | void> | number | void;

function rootOf(given: string | undefined): string {
  if (given === undefined) return findRoot();
  if (!statSync(given, { throwIfNoEntry: false })?.isDirectory())
    throw new UserError(`--root ${given} is not a folder.`);
  return realpathSync(given);
}

/** Gives a command the common options and its body, which is loaded only when it runs. */
export function runs<Options>(command: Command, load: () => Promise<Run<Options>>): void {
  command
    .option('--root <dir>', 'the project (default: the nearest with .reticle.json or package.json)')
    .option('--json', 'print JSON for programs')
    .action(async () => {
      const options = command.optsWithGlobals<Invocation<Options>['options'] & { root?: string }>();
      const run = await load();
      process.exitCode = (await run({ root: rootOf(options.root), args: command.args, options })) ?? EXIT.pass;
    });
}

/** An app's text must not drive the terminal. */
export const printable = (text: string): string =>
  text.replace(/[^\P{Cc}\n\t]/gu, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Prints `data` for programs, or the lines for people. */
export function print({ json }: { json?: boolean }, data: unknown, ...lines: string[]): void {
  console.log(json ? JSON.stringify(data) : printable(lines.join('\n')));
}

/** For an option that may be given several times. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** One word of a shell's command line. */
export function quote(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  return process.platform === 'win32' ? `"${word.replaceAll('"', '""')}"` : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** `localhost:5173` is a URL as people type it. */
export const withScheme = (url: string | undefined): string | undefined =>
  url !== undefined && /^[\w.-]+:\d+(\/|$)/.test(url) ? `http://${url}` : url;
