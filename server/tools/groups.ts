/** Advertised tools that stand for several: `action` names the one to run, and the first is the default. */
export const GROUPS = {
  look: ['snapshot', 'query', 'inspect', 'state', 'storage', 'animations', 'capabilities', 'explore'],
  observe: ['observe', 'network', 'console', 'sql', 'project', 'context'],
  verify: [
    'flow_verify',
    'flow_save',
    'flow_replay',
    'flow_heal',
    'affected',
    'verify_change',
    'domain',
    'coverage',
    'crawl',
  ],
} as const;

const IMPLIED = {
  query: ['role', 'name', 'testid', 'text', 'label', 'placeholder', 'alt', 'component', 'source', 'by'],
  state: ['store', 'path'],
  inspect: ['ref', 'target'],
  storage: ['area', 'key'],
};

/** The read that a `look` with no action means, going by its arguments. */
export const impliedRead = (args: Record<string, unknown>): string | undefined =>
  Object.entries(IMPLIED).find(([, fields]) => fields.some((field) => args[field] != null))?.[0];
