import { logPath } from '../../adapters/project.ts';
import { audit as auditLog, type Audit } from '../store/audit.ts';
import { readDatabase } from '../store/database.ts';
import { EXIT, print, type Run } from './command.ts';

const isClean = ({ differing, differingProjections }: Audit) => differing.length + differingProjections.length === 0;

function linesOf(result: Audit): string[] {
  const { verdicts, differing, uncheckable, differingProjections } = result;
  return [
    ...differing.map(
      ({ seq, recorded, recomputed }) =>
        `The verdict at ${seq} is recorded as ${recorded}, but its evidence gives ${recomputed}.`,
    ),
    ...differingProjections.map((name) => `The table ${name} differs from what the events give.`),
    ...(uncheckable.length > 0
      ? [`Cannot be recomputed (evidence trimmed, or another evaluator): ${uncheckable.join(', ')}`]
      : []),
    `${verdicts - uncheckable.length} of ${verdicts} verdicts recomputed; ${isClean(result) ? 'they and every projection agree with the log.' : 'the log does not agree with itself.'}`,
  ];
}

export const audit: Run<{ db?: string[] }> = ({ root, options }) => {
  const results = (options.db ?? [logPath(root)]).map((db) => ({ db, ...auditLog(readDatabase(db)) }));
  const [only] = results;
  if (only && results.length === 1) print(options, { ...only, db: undefined }, ...linesOf(only));
  else print(options, results, ...results.flatMap((result) => linesOf(result).map((line) => `${result.db}: ${line}`)));
  return results.every(isClean) ? EXIT.pass : EXIT.fail;
};
