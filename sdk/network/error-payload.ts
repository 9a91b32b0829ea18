import { cut, isRecord, parseJson } from '../../schema/matching.ts';
import { serverActionOutcome } from './flight.ts';

const MAY_REFUSE = /"(errors?|ok|success)"\s*:|"type"\s*:\s*"(error|failure)"/;

const isFilled = (value: unknown): boolean =>
  Array.isArray(value)
    ? value.length > 0
    : isRecord(value)
      ? Object.keys(value).length > 0
      : typeof value === 'string' && value !== '';

function refusalIn(payload: unknown): unknown {
  // A batched GraphQL, JSON-RPC or tRPC answer; a list of records that happen to have an `ok` field is not one.
  if (Array.isArray(payload)) {
    const isAnswer = (item: unknown) => isRecord(item) && ('jsonrpc' in item || ('data' in item && 'errors' in item));
    const isFailedCall = (item: unknown) => isRecord(item) && isRecord(item.error) && Object.keys(item).length === 1;
    return payload.filter(isAnswer).map(refusalIn).find(Boolean) ?? payload.find(isFailedCall);
  }
  if (!isRecord(payload)) return undefined;
  if (isFilled(payload.errors)) return payload.errors;
  if (payload.ok === false || payload.success === false) return payload;
  // A SvelteKit form action sends its real status in the body.
  if ((payload.type === 'failure' || payload.type === 'error') && Number(payload.status) >= 400) return payload;
  return 'jsonrpc' in payload ? payload.error : undefined;
}

// An action is the app's own function, and `{ error }` is the usual way for one to refuse.
function refusalOfAction(action: { returned: unknown } | { threw: unknown }): unknown {
  if ('threw' in action) return action.threw;
  const { returned } = action;
  // The stream writes `undefined` as a string.
  const fields = isRecord(returned) ? Object.entries(returned).filter(([, value]) => value !== '$undefined') : [];
  const payload = Object.fromEntries(fields);
  return refusalIn(payload) ?? (isFilled(payload.error) ? payload.error : undefined);
}

/** A stream of JSON lines has sent its status before it fails, so its last line tells how it ended. */
function refusalInText(body: string): unknown {
  if (!MAY_REFUSE.test(body)) return undefined;
  const whole = parseJson(body);
  if (whole !== undefined) return refusalIn(whole);
  const lines = body.trimEnd();
  const last = parseJson(lines.slice(lines.lastIndexOf('\n') + 1).replace(/^data:/, ''));
  return refusalIn(last) ?? (isRecord(last) && (last.type === 'error' || isFilled(last.error)) ? last : undefined);
}

/** The error that a response carries in its body, whatever its status says. */
export function errorPayload(body: string): string | undefined {
  const action = serverActionOutcome(body);
  const refusal = action ? refusalOfAction(action) : refusalInText(body);
  return refusal ? cut(JSON.stringify(refusal), 600) : undefined;
}
