import { withoutGitVariables } from '../../adapters/git-variables.ts';
import { SECRET_PREFIX } from '../../schema/constants.ts';
import type { Context } from './tool.ts';

const isSecret = (name: string) => name.startsWith(SECRET_PREFIX);

/** A shell command sends all its variables, and `reticle mcp` its secrets. The daemon's own do not stand in for those it lacks. */
function completed(sent: Record<string, string>): NodeJS.ProcessEnv {
  if (!Object.keys(sent).every(isSecret)) return sent;
  return { ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !isSecret(name))), ...sent };
}

/** The environment of the programs that a call starts. Any of them may print any secret in it, so all are learned first. */
export function adoptEnvironment({ env: sent, services }: Context): NodeJS.ProcessEnv {
  const env = withoutGitVariables(sent ? completed(sent) : process.env);
  services.redactor.learn(...Object.entries(env).flatMap(([name, value]) => (isSecret(name) && value ? value : [])));
  return env;
}
