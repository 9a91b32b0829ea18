import { callTool } from '../../adapters/daemon-requests.ts';
import { parseJson } from '../../schema/matching.ts';
import { UserError } from '../../schema/user-error.ts';
import { EXIT, printable, type Run } from './command.ts';

export const call: Run = async ({ root, args: [tool = '', text = '{}'], options }) => {
  const args = parseJson(text.trim());
  if (args === undefined)
    throw new UserError(
      `The arguments are not JSON. Quote them for your shell: reticle call ${tool} '{"key":"value"}'`,
    );
  const outcome = await callTool(root, { tool, args, env: process.env as Record<string, string> });
  const indent = process.stdout.isTTY && !options.json ? 2 : undefined;
  if ('error' in outcome) {
    (options.json ? console.log : console.error)(printable(JSON.stringify(outcome, null, indent)));
    return EXIT.usage;
  }
  const { verified, pass, ok, matched, status, failed, faults } = outcome.result;
  console.log(printable(JSON.stringify(outcome.result, null, indent)));
  if (verified === 'unknown') return EXIT.unknown;
  const hasFailed =
    verified === 'no' ||
    [pass, ok, matched].includes(false) ||
    status === 'drift' ||
    status === 'error' ||
    Boolean((faults as { swallowed?: unknown[] } | undefined)?.swallowed?.length) ||
    Number(failed) > 0;
  return hasFailed ? EXIT.fail : EXIT.pass;
};
