// The tool list is sent again on every model turn, so it is written by hand to a budget. The daemon validates in full.
import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { GROUPS } from '../tools/groups.ts';
import type { Tool as Declared } from '../tools/tool.ts';

type Effect = Declared['effect'];

const string = { type: 'string' };
const integer = { type: 'integer' };
const boolean = { type: 'boolean' };
const object = { type: 'object' };
const strings = { type: 'array', items: string };
const oneOf = (values: readonly string[]) => ({ type: 'string', enum: values });

/** An action does whatever the app's control does, and a write may replace a flow or a baseline. */
export const annotationsFor = (effect: Effect): Tool['annotations'] =>
  effect === 'read' || effect === 'judge' ? { readOnlyHint: true } : { destructiveHint: true };

function tool(
  name: string,
  description: string,
  properties: Record<string, object>,
  { required, effect = 'act' }: { required?: string[]; effect?: Effect } = {},
): Tool {
  const inputSchema = {
    type: 'object' as const,
    properties: { ...properties, ...(name !== 'tools' && { sessionId: string }) },
    required,
  };
  return { name: `reticle_${name}`, description, inputSchema, annotations: annotationsFor(effect) };
}

const ACTIONS =
  'click dblclick hover fill type press select check uncheck clear focus blur submit scrollIntoView upload drag'.split(
    ' ',
  );

export const ADVERTISED: Tool[] = [
  tool(
    'look',
    'Read the page. snapshot (default): outline with refs. query: find by role, name, testid, text, label. inspect: file:line of a ref. state: store, path.',
    {
      action: oneOf(GROUPS.look),
      scope: string,
      diff: boolean,
      role: string,
      name: string,
      testid: string,
      text: string,
      label: string,
      ref: string,
      store: string,
      path: string,
    },
    { effect: 'read' },
  ),
  tool(
    'act_and_wait',
    `Act and get a verdict: yes, no or unknown (not a pass). Never sleep. target is a query {role,name,testid,text,label,within,nth}. args: {value} for fill/select, {text} for type/press. steps [{target,action,args,until?}] does several in one call.
until is a predicate {kind,…}: net{method,urlContains,status,count,requestMatches,responseMatches} signal{name,dataMatches} state{store,path,equals} route{pathname,contains} text{contains,absent} element{query,state,count,absent} console{level,contains,absent} storage{key,equals} allOf/anyOf{predicates} not{predicate}. Claim a consequence (net, state, signal), not just text.`,
    {
      ref: string,
      target: object,
      action: oneOf(ACTIONS),
      args: object,
      steps: { type: 'array', items: object },
      until: object,
      timeout_ms: integer,
    },
  ),
  tool(
    'assert',
    'A verdict on a predicate (as until), since the last action.',
    { predicate: object, since: integer, timeout_ms: integer },
    { required: ['predicate'], effect: 'read' },
  ),
  tool(
    'observe',
    'Read the log: the timeline (default), network, console, sql, project (run history), context (what is proved so far).',
    { action: oneOf(GROUPS.observe), since: integer, urlContains: string, bodies: boolean, level: string, sql: string },
    { effect: 'read' },
  ),
  tool('navigate', 'Go to url or reload; opens a tab if none is connected.', {
    url: string,
    reload: boolean,
    until: object,
  }),
  tool(
    'verify',
    'Flows replay with no model. flow_save keeps the steps and claims after since; flow_verify (default) replays all; faults also fails each write, to find swallowed errors.',
    {
      action: oneOf(GROUPS.verify),
      flowName: string,
      since: integer,
      names: strings,
      faults: boolean,
    },
  ),
  tool('session', 'list tabs (or why there is none); work with the person watching.', {
    action: oneOf(['list', 'yield', 'resume', 'end', 'messages', 'review', 'narrate']),
    text: string,
    resolve: integer,
    timeout_ms: integer,
  }),
  tool(
    'tools',
    'List all tools (mocks, clock, screenshots, scroll_to, lease…); names gives their arguments.',
    { names: strings },
    { effect: 'read' },
  ),
  tool('run', 'Call any tool by name.', { tool: string, args: object }, { required: ['tool'] }),
];
