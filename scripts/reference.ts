// Writes docs/tools.md and docs/cli.md from the declarations. With --check, it fails if either is stale.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import type { Command } from 'commander';
import { program } from '../server/cli/program.ts';
import { ADVERTISED } from '../server/mcp/advertised.ts';
import { allTools, PREFIX } from '../server/tools/catalog.ts';
import { GROUPS } from '../server/tools/groups.ts';
import type { Tool } from '../server/tools/tool.ts';

interface Schema {
  type?: string;
  enum?: unknown[];
  anyOf?: Schema[];
  $ref?: string;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  description?: string;
  minimum?: number;
  maximum?: number;
}

const NOTICE = '<!-- Written by `npm run docs`. Edit the declarations, not this file. -->';
const COMMON_OPTIONS = ['--root', '--json'];

const code = (text: unknown) => `\`${String(text)}\``;
const sentence = (text: string) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
const cell = (text: string) => text.replaceAll('|', '\\|');
const table = (head: string[], rows: string[][]) =>
  rows.length === 0
    ? []
    : [[head, head.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n')];

const fieldsOf = ({ properties = {}, required = [] }: Schema) =>
  Object.entries(properties).map(([name, schema]) => ({ name: required.includes(name) ? `${name}*` : name, schema }));

function typeOf(schema: Schema): string {
  const { type, anyOf, $ref, items, properties, minimum, maximum } = schema;
  if (schema.enum) return schema.enum.map(code).join(', ');
  if (anyOf) return anyOf.map(typeOf).join(' or ');
  if ($ref) return $ref.toLowerCase();
  if (items) return `list of ${typeOf(items)}`;
  if (properties && Object.keys(properties).length > 0)
    return code(
      `{${fieldsOf(schema)
        .map(({ name }) => name)
        .join(', ')}}`,
    );
  return maximum === undefined ? (type ?? 'any') : `${type}, ${minimum ?? 0} to ${maximum}`;
}

function toolSection({ name, description, input, output }: Tool): string[] {
  const rows = fieldsOf(input as Schema).map((it) => [code(it.name), typeOf(it.schema), it.schema.description ?? '']);
  const results = Object.keys((output as Schema).properties ?? {}).map(code);
  return [
    `## ${PREFIX}${name}`,
    description,
    ...table(['Argument', 'Type', 'Note'], rows),
    ...(results.length > 0 ? [`Result: ${results.join(', ')}.`] : []),
  ];
}

const toolsPage = [
  '# Tools',
  NOTICE,
  `An agent is shown ${ADVERTISED.length} tools: ${ADVERTISED.map(({ name }) => code(name)).join(', ')}.
Each tool below can also be called by its own name, through \`reticle_run\` with \`tool\` and \`args\`, and from the shell with
\`reticle call\`. Three of the shown tools stand for several, and take the name of one as \`action\`, beside its arguments:`,
  ...table(
    ['Tool', 'Actions (the first is the default)'],
    Object.entries(GROUPS).map(([group, members]) => [code(PREFIX + group), members.map(code).join(', ')]),
  ),
  `Every tool accepts \`sessionId\`. A \`*\` marks what is required, and times are in milliseconds. Empty results are left out.
[Queries and actions](queries-and-actions.md) explains \`target\` and \`args\`; [the driven browser](driven-browser.md) explains
mocks, the clock, pictures, crawls and faults.`,
  ...allTools.flatMap(toolSection),
  `## MCP

| Transport | How |
| --- | --- |
| stdio | \`reticle mcp\`. It starts the daemon when a tool is called, and again if that has died. |
| Streamable HTTP | \`http://127.0.0.1:PORT/mcp\` on a running daemon (\`reticle status\` prints the port), with the header \`Authorization: Bearer TOKEN\`. The token is in \`~/.reticle/pairing-token\`. |

On both, \`crawl\` and \`flow_verify\` report progress to a call that carries a progress token, and cancelling a call ends its wait,
crawl or replay. Tools that only read or judge are annotated \`readOnlyHint\`.

\`RETICLE_ADVERTISE_ALL_TOOLS=1\`, in the environment of \`reticle mcp\` (for HTTP, of the daemon), lists every tool with its input and
output schemas, and adds structured content to each reply. It is meant for test suites: an agent pays for the list on every turn.`,
];

function commandSection(command: Command): string[] {
  if (command.commands.length > 0) return command.commands.flatMap(commandSection);
  const help = command.createHelp();
  const rows = command.options
    .filter(({ long = '', hidden }) => !hidden && !COMMON_OPTIONS.includes(long))
    .map((option) => [code(option.flags), help.optionDescription(option)]);
  return [
    `## ${code(help.commandUsage(command).replace(' [options]', ''))}`,
    sentence(command.description()),
    ...table(['Option', 'Meaning'], rows),
  ];
}

const cliPage = [
  '# Command line',
  NOTICE,
  'The exit code is 0 for a pass, 1 for a failure, 2 for wrong usage and 3 for `unknown`. A reader that closes the pipe early does not change it; output that cannot be written is a failure. Every command takes these options:',
  ...table(
    ['Option', 'Meaning'],
    (program.commands[0]?.options ?? [])
      .filter(({ long = '' }) => COMMON_OPTIONS.includes(long))
      .map(({ flags, description }) => [code(flags), description]),
  ),
  ...program.commands.flatMap(commandSection),
];

for (const [path, blocks] of Object.entries({ 'docs/tools.md': toolsPage, 'docs/cli.md': cliPage })) {
  const text = `${blocks.join('\n\n')}\n`;
  if (!process.argv.includes('--check')) writeFileSync(path, text);
  else if (!existsSync(path) || readFileSync(path, 'utf8').replaceAll('\r\n', '\n') !== text) {
    console.error(`${path} is stale. Run \`npm run docs\`.`);
    process.exitCode = 1;
  }
}
