import { execFile } from 'node:child_process';
import { withoutGitVariables } from '../../adapters/git-variables.ts';

/** What git printed, or nothing if it failed or is not installed. It takes no lock that a user's own git could trip on. */
export const gitBytes = (cwd: string, args: string[], input?: string): Promise<Buffer | undefined> =>
  new Promise((done) => {
    const env = withoutGitVariables(process.env);
    const options = { cwd, env, encoding: 'buffer', maxBuffer: 2 ** 29, windowsHide: true } as const;
    execFile('git', ['--no-optional-locks', ...args], options, (error, stdout) => done(error ? undefined : stdout))
      .stdin?.on('error', () => {})
      .end(input);
  });

export const git = async (cwd: string, ...args: string[]): Promise<string | undefined> =>
  (await gitBytes(cwd, args))?.toString().replace(/\n$/, '');

/** For a command that is given `-z`. */
export const gitList = async (cwd: string, ...args: string[]): Promise<string[] | undefined> =>
  (await git(cwd, ...args))?.split('\0').filter(Boolean);
