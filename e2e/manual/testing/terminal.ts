import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { spawn } from '@lydell/node-pty';
import { BIN, PACKAGE } from '../../testing/project.ts';

/** The questions of `reticle init` and `npm init`. */
const QUESTION =
  /(\[Y\/n\]|^(package name|version|description|entry point|test command|git repository|keywords|author|license|type):( \(.*\))?|Is this OK\? \(yes\))/gm;

/** Gives the project what an install would: the command, on the path too. A stand-in opens no browser. */
export function install(project) {
  const bin = join(project.root, 'node_modules/.bin');
  mkdirSync(bin);
  symlinkSync(BIN, join(bin, 'reticle'));
  chmodSync(BIN, 0o755);
  symlinkSync(join(PACKAGE, 'node_modules/vite/bin/vite.js'), join(bin, 'vite'));
  for (const opener of ['open', 'xdg-open']) symlinkSync('/usr/bin/true', join(bin, opener));
  Object.assign(project.env, { PATH: `${bin}:${project.env.PATH}`, npm_config_update_notifier: 'false' });
}

/** Runs a command as a person who takes each default. */
export function runInTerminal(project, command) {
  const env = { ...project.env, GITHUB_BASE_REF: 'main' };
  const terminal = spawn('bash', ['-c', command], { cwd: project.root, env, cols: 200, rows: 50 });
  const run = { terminal, printed: '', exitCode: undefined };
  const answered = new Set();
  terminal.onExit(({ exitCode }) => (run.exitCode = exitCode));
  terminal.onData((data) => {
    // A full-screen command moves the cursor where others end a line.
    run.printed += stripVTControlCharacters(data.replace(/\p{Cc}\[[\d;]*H/gu, '\n')).replaceAll('\r', '');
    for (const [question] of run.printed.matchAll(QUESTION)) {
      const [name] = question.split(':');
      if (!answered.has(name)) terminal.write('\r');
      answered.add(name);
    }
    // `spawn` lingers until a key is pressed.
    if (/exited/i.test(data)) terminal.write('\r');
  });
  return run;
}
