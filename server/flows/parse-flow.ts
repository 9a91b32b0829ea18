// From a flow's text to a flow, or to an error that names the file and the place.
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { Flow, flowSteps, type FlowStep } from '../../schema/flows.ts';
import { isRecord, parseJson } from '../../schema/matching.ts';
import { messageOf, UserError } from '../../schema/user-error.ts';
import { validate } from '../../schema/validation.ts';
import { parseClaim } from '../verdicts/parse-claim.ts';
import { isGroupClaim } from './claims.ts';

const MOST_CHARS = 8 * 2 ** 20;
const KINDS = Object.keys(flowSteps) as (keyof typeof flowSteps)[];

function syntaxError(text: string, file: string): UserError {
  const lineAt = (offset: number) => text.slice(0, offset).split('\n').length;
  const marker = text.search(/^(<{7}|={7}|>{7})/m);
  if (marker >= 0) return new UserError(`${file}:${lineAt(marker)} has a merge marker. Resolve the conflict.`);
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: true });
  const [first] = errors;
  const cause = first ? `: ${printParseErrorCode(first.error)}` : '';
  return new UserError(`${file}:${lineAt(first?.offset ?? 0)} is not valid JSON${cause}.`);
}

function parseStep(given: unknown, place: string): FlowStep {
  const kind = KINDS.find((field) => isRecord(given) && field in given);
  if (!kind) throw new UserError(`${place} needs one of: ${KINDS.join(', ')}.`);
  const step: FlowStep = validate(flowSteps[kind], given, place);
  try {
    if ('assert' in step) return { ...step, assert: parseClaim(step.assert) };
    return 'until' in step ? { ...step, until: parseClaim(step.until) } : step;
  } catch (error) {
    throw new UserError(`${place}: ${messageOf(error)}`);
  }
}

export function parseFlow(text: string, file: string): Flow {
  if (text.length > MOST_CHARS) throw new UserError(`${file} is larger than ${MOST_CHARS / 2 ** 20} MB.`);
  const json = parseJson(text);
  if (json === undefined) throw syntaxError(text, file);
  const flow = validate(Flow, json, file);
  if ((flow.start.path === undefined) === (flow.start.command === undefined))
    throw new UserError(`${file}: start needs either path or command.`);
  const steps = flow.steps.map((step, index) => parseStep(step, `${file}: steps.${index}`));
  let actionsInRow = 0;
  for (const [index, step] of steps.entries()) {
    if (isGroupClaim(step) && (step.over < 1 || step.over > actionsInRow))
      throw new UserError(`${file}: steps.${index}.over must count actions that stand right before it.`);
    actionsInRow = 'action' in step ? actionsInRow + 1 : 0;
  }
  return { ...flow, steps };
}
