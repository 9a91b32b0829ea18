import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { pathFrom } from '../../adapters/paths.ts';
import { setIfMissing } from './json-edits.ts';
import { isSameFile, type Plan, UnsafeEdit } from './plan.ts';

const GUIDE_MARK = '<!-- reticle -->';
const GUIDE = `${GUIDE_MARK}
## Prove a change with Reticle

Before you say that a change to the app works, prove it in the running app with the \`reticle_*\` tools.

1. Start the dev server. \`reticle_navigate\` opens a tab if none is connected.
2. \`reticle_look\` shows the page and its controls.
3. \`reticle_act_and_wait\` acts and judges a claim about the consequence: a request, a route, state or text.
   \`{"target":{"role":"button","name":"Save"},"action":"click","until":{"kind":"net","method":"POST","urlContains":"/api/save","ok":true}}\`
4. Only \`"verified":"yes"\` is proof. A \`no\` names the file and line to fix, and an \`unknown\` says what is missing.

If nothing connects, read the \`why\` in \`reticle_session\`.
<!-- /reticle -->
`;

/** How an agent starts the local install. No download can stand in for it. */
export interface Launch {
  /** The CLI's file, relative to the project where it is inside it. Under Yarn's Plug'n'Play there is no such file. */
  script: string | undefined;
  /** The app's project, where that is not the folder that the agent works in. */
  appRoot: string;
}

function serverEntry(root: string, { script, appRoot }: Launch, workspace?: string) {
  const located = (path: string) =>
    workspace && !isAbsolute(path) ? `${workspace}/${path}`.replace(/\/\.$/, '') : path;
  // Editors make no promise about the folder that a server starts in.
  const rootArguments = workspace || appRoot !== root ? ['--root', located(pathFrom(root, appRoot))] : [];
  return { command: script ? 'node' : 'yarn', args: [script ? located(script) : 'reticle', 'mcp', ...rootArguments] };
}

const appended = (text: string, eol: string, block: string) =>
  text + (text === '' ? '' : text.endsWith('\n') ? eol : eol + eol) + block.replaceAll('\n', eol);

function registerInJson(plan: Plan, path: string, key: string, entry: object): void {
  const server = { type: 'stdio', ...entry };
  const byHand = `  "${key}": { "reticle": ${JSON.stringify(server)} }`;
  plan.edit(path, (text, eol) => setIfMissing(text, eol, [key, 'reticle'], server), byHand);
}

function registerInCodex(plan: Plan, path: string, { command, args }: ReturnType<typeof serverEntry>): void {
  const list = args.map((argument) => JSON.stringify(argument)).join(', ');
  const table = `[mcp_servers.reticle]\ncommand = "${command}"\nargs = [${list}]\n`;
  const editor = (text: string, eol: string) => {
    if (/^\s*(\[\s*)?(mcp_servers\s*\.\s*)?["']?reticle["']?\s*[\].=]/m.test(text)) return text;
    if (/^\s*mcp_servers\s*=/m.test(text)) throw new UnsafeEdit('its servers are an inline table');
    return appended(text, eol, table);
  };
  plan.edit(path, editor, table);
}

function writeGuide(plan: Plan, root: string): void {
  const [agents, claude] = [join(root, 'AGENTS.md'), join(root, 'CLAUDE.md')];
  const withGuide = (text: string, eol: string) => (text.includes(GUIDE_MARK) ? text : appended(text, eol, GUIDE));
  plan.edit(agents, withGuide, GUIDE);
  if (isSameFile(agents, claude)) return;
  // Claude Code reads its own file, which may import the other.
  plan.edit(
    claude,
    (text, eol) => (text === '' ? '@AGENTS.md\n' : text.includes('@AGENTS.md') ? text : withGuide(text, eol)),
    GUIDE,
  );
}

/** `.mcp.json` is always written, and the others for an agent that the project or this user has a folder of. */
export function registerAgents(plan: Plan, root: string, launch: Launch): void {
  const uses = (folder: string) => [root, homedir()].some((place) => existsSync(join(place, folder)));
  const inEditor = serverEntry(root, launch, '${workspaceFolder}');
  registerInJson(plan, join(root, '.mcp.json'), 'mcpServers', serverEntry(root, launch));
  if (uses('.cursor')) registerInJson(plan, join(root, '.cursor', 'mcp.json'), 'mcpServers', inEditor);
  if (uses('.vscode')) registerInJson(plan, join(root, '.vscode', 'mcp.json'), 'servers', inEditor);
  if (uses('.codex')) registerInCodex(plan, join(root, '.codex', 'config.toml'), serverEntry(root, launch));
  writeGuide(plan, root);
}
