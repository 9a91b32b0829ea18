import { SECRET_PREFIX } from '../../schema/constants.ts';
import type { Context } from './tool.ts';

const isSecret = (name: string) => name.startsWith(SECRET_PREFIX);

/** The environment of the programs that a call starts. Any of them may print any secret in it, so all are learned first. */
export function adoptEnvironment({ env: sent, services }: Context): NodeJS.ProcessEnv {
  // A caller that sends its variables is taken at its word: secrets that the daemon was started with do not stand in.
  const inherited = Object.entries(process.env).filter(([name]) => !sent || !isSecret(name));
  const env = { ...Object.fromEntries(inherited), ...sent };
  services.redactor.learn(...Object.entries(env).flatMap(([name, value]) => (isSecret(name) && value ? value : [])));
  return env;
}
