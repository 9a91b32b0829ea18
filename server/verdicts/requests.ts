// What the evaluator knows about requests.
import { DEV_SERVER_URL } from '../../schema/constants.ts';
import { all, any, contains, cut, isCut, isRecord, match, parseJson, type Truth } from '../../schema/matching.ts';
import type { Leaf } from '../../schema/predicates.ts';
import { isAnalyticsUrl } from './analytics.ts';
import type { Exchange } from './evidence.ts';

const GRAPHQL_WRITE = /(^|[\s}])mutation\b/;
const GRAPHQL_READ = /^\s*(#.*\s+)*(\{|(query|fragment|subscription)\b)/;

function isGraphqlRead(body: string): boolean {
  const parsed = parseJson(body) ?? { query: body };
  const operations = Array.isArray(parsed) ? parsed : [parsed];
  const isRead = (operation: unknown) =>
    isRecord(operation) &&
    typeof operation.query === 'string' &&
    GRAPHQL_READ.test(operation.query) &&
    !GRAPHQL_WRITE.test(operation.query) &&
    !/^\s*\{\s*"/.test(operation.query);
  return operations.length > 0 && operations.every(isRead);
}

/** Analytics and the dev server's own traffic: never waited for, and never a fault. */
export const isIncidental = ({ url, via }: Exchange, ignore: string[] = []): boolean =>
  via === 'beacon' || DEV_SERVER_URL.test(url) || isAnalyticsUrl(url) || ignore.some((part) => url.includes(part));

export const isWrite = ({ method, body }: Exchange): boolean =>
  !/^(GET|HEAD|OPTIONS|QUERY)$/.test(method) && !(body && isGraphqlRead(body));

export const pathOf = (url: string): string => url.replace(/[?#].*/, '');

const ID_PARAMETER = /(^|[_-])(ids?|uuid|slug)$|[a-z]Ids?$/;
const PIECE_PARAMETER = /^(part|(resumable|flow)?chunk|block)_?(number|index|id)?$|^(index|offset|path|file_?name)$/i;
/** The part of a query that names a record, a file or a piece of an upload. The rest may be a token or a count of tries. */
const idsIn = (url: string) =>
  String(
    [...new URLSearchParams(/\?([^#]*)/.exec(url)?.[1])].filter(
      ([name]) => ID_PARAMETER.test(name) || PIECE_PARAMETER.test(name),
    ),
  );

/** A retry starts once the failure is known: at its status, which may come before the end of its body. */
export const isRetryOf = (failed: Exchange, later: Exchange): boolean =>
  later.start.seq > failed.start.seq &&
  (!isWrite(failed) || later.afterFailure === true || later.start.seq > (failed.endSeq ?? 0)) &&
  later.method === failed.method &&
  pathOf(later.url) === pathOf(failed.url) &&
  later.body === failed.body &&
  later.piece === failed.piece &&
  idsIn(later.url) === idsIn(failed.url);

function bodyData(body: string): unknown {
  const isForm = /^[\w%.[\]+-]+=/.test(body) && !isCut(body);
  return parseJson(body) ?? (isForm ? Object.fromEntries(new URLSearchParams(body)) : body);
}

function valuesContain(data: unknown, needle: string): Truth {
  if (typeof data === 'object' && data !== null)
    return any(Object.values(data).map((value) => valuesContain(value, needle)));
  return contains(String(data), needle);
}

function bodyContains(body: string, needle: string): Truth {
  const data = parseJson(body);
  if (data === undefined)
    return /^\s*[[{]/.test(body) && isCut(body)
      ? contains(body.replace(/"(?:[^"\\]|\\.)*"\s*:/g, ''), needle)
      : contains(body, needle);
  // A needle such as `"status":"done"` spells out a key with its value.
  const isPair = /":\s*\S/.test(needle);
  return isPair ? contains(JSON.stringify(data), needle.replace(/":\s+/g, '":')) : valuesContain(data, needle);
}

export const isAddressedBy = ({ method, urlContains }: Leaf<'net'>, exchange: Exchange): Truth => {
  if (method !== undefined && method.toUpperCase() !== exchange.method.toUpperCase()) return false;
  if (urlContains === undefined) return !DEV_SERVER_URL.test(exchange.url);
  // Same-origin requests are logged by path, and a claim may spell out the origin.
  const path = exchange.url.startsWith('/')
    ? urlContains.replace(/^(https?:\/\/)?(localhost|127\.0\.0\.1)(:\d+)?(?=\/)/, '')
    : urlContains;
  const found = any([contains(exchange.url, path), contains(exchange.url, encodeURI(Buffer.from(path).toString()))]);
  // A secret parameter cannot turn one path into another.
  return found === undefined && path.startsWith('/') && !path.includes('?')
    ? contains(pathOf(exchange.url), path)
    : found;
};

/** Whether a request is one that the leaf describes. It is unknown while the answer that would decide it is to come. */
export function matchesRequest(leaf: Leaf<'net'>, exchange: Exchange): Truth {
  const addressed = isAddressedBy(leaf, exchange);
  if (addressed === false) return false;
  const { end, body = '' } = exchange;
  const sent = leaf.requestMatches === undefined || match(bodyData(body), leaf.requestMatches, true);
  const asksOutcome = [leaf.status, leaf.ok, leaf.bodyContains, leaf.responseMatches].some(
    (field) => field !== undefined,
  );
  if (!asksOutcome) return all([addressed, sent]);
  if (end?.cancelled && end.status === undefined) return false;
  if (!end || (end.status === undefined && end.ok === undefined)) return all([addressed, sent, undefined]);
  return all([
    addressed,
    sent,
    leaf.status === undefined || leaf.status === end.status,
    leaf.ok === undefined || leaf.ok === (end.ok ?? true),
    leaf.bodyContains === undefined || bodyContains(end.body ?? end.error ?? '', leaf.bodyContains),
    leaf.responseMatches === undefined || match(bodyData(end.body ?? ''), leaf.responseMatches, true),
  ]);
}

export function describeRequest(
  { method, url, end, body, oneWay }: Exchange,
  withBodies: { request?: boolean; response?: boolean } = {},
): object {
  const isFailed = end?.ok === false;
  const showsResponse = withBodies.response || (isFailed && !end.error);
  return {
    method,
    url: cut(url, 200),
    status: end?.status,
    ok: isFailed ? false : undefined,
    oneWay,
    pending: end ? undefined : true,
    error: end?.error && cut(end.error, 300),
    request: withBodies.request && body ? cut(body, 300) : undefined,
    body: showsResponse && end?.body ? cut(end.body, 300) : undefined,
  };
}
