import MagicString from 'magic-string';
import { type Argument, type Expression, type ObjectExpression, parseSync, type Program } from 'oxc-parser';
import { UnsafeEdit } from './plan.ts';

/**
 * What counts only at the top of a file: a shebang, directives, and comments such as `/// <reference>` or `// @flow`.
 * A comment about the next line stays with that line.
 */
const PREAMBLE = /^(#!.*\s+)?(\/\/(?!.*(next-line|@ts-ignore|@ts-expect)).*\s+|["']use \w+["'];?\s+)*/;

export const preambleOf = (text: string): string => PREAMBLE.exec(text)![0];

const CONFIG_HELPERS = new Set(['defineConfig', 'mergeConfig']);

/** A JavaScript or TypeScript config, edited by insertions alone so that the rest stays as it was written. */
export class ConfigSource {
  readonly #text: string;
  readonly #eol: string;
  readonly #program: Program;
  readonly #edited: MagicString;
  readonly #exported: Expression | undefined;
  readonly #isModule: boolean;
  readonly #mentioned: string[] = [];

  constructor(path: string, text: string, eol: string) {
    const { program, errors } = parseSync(path, text);
    if (errors.length > 0) throw new UnsafeEdit('it has a syntax error');
    this.#text = text;
    this.#eol = eol;
    this.#program = program;
    this.#edited = new MagicString(text);
    this.#isModule = program.body.some(({ type }) => /^(Import|Export)/.test(type));
    this.#exported = program.body.map((statement) => this.#exportOf(statement)).findLast(Boolean);
    // Names and strings of the code itself, which leaves out what is commented out.
    JSON.stringify(program, (key, value) => {
      if ((key === 'name' || key === 'value') && typeof value === 'string') this.#mentioned.push(value);
      return typeof value === 'bigint' ? undefined : value;
    });
  }

  mentions(nameOrString: string): boolean {
    return this.#mentioned.includes(nameOrString);
  }

  quoted(text: string): string {
    const [quote = "'"] = /(?<=from |require\()["']/.exec(this.#text) ?? [];
    return `${quote}${text}${quote}`;
  }

  addImport(name: string, from: string): void {
    if (this.mentions(name)) throw new UnsafeEdit(`it already uses the name "${name}"`);
    const statements = this.#program.body.filter((statement) => !('directive' in statement && statement.directive));
    const last = statements.findLast(({ type }) => type === 'ImportDeclaration');
    const semicolon = !last || this.#text[last.end - 1] === ';' ? ';' : '';
    const line = this.#isModule
      ? `import { ${name} } from ${this.quoted(from)}${semicolon}`
      : `const { ${name} } = require(${this.quoted(from)});`;
    // After any comment that trails the last import, or else above the doc comment of the first statement.
    const trailing = last && /^[ \t]*\/\/.*/.exec(this.#text.slice(last.end))?.[0];
    if (last) this.#edited.appendLeft(last.end + (trailing?.length ?? 0), this.#eol + line);
    else this.#edited.appendLeft(preambleOf(this.#text).length, line + this.#eol + this.#eol);
  }

  wrapExport(wrapper: string): void {
    const { start, end } = this.#export();
    this.#edited.appendRight(start, `${wrapper}(`).appendLeft(end, ')');
  }

  /** Makes `code` the first of the exported object's `plugins`. `mayNest` says that the tool flattens that list. */
  addPlugin(code: string, { mayNest = false } = {}): void {
    const config = this.#objectOf(this.#export(), this.#program.body, 0);
    const list = config.properties.findLast(
      (it) => it.type === 'SpreadElement' || /^["']?plugins["']?$/.test(this.#slice(it.key)),
    );
    if (list?.type === 'SpreadElement') throw new UnsafeEdit('a spread may set its plugins');
    if (!list) return this.#prepend(config.start, config.properties[0], `plugins: [${code}]`, ' ');
    const { value, shorthand, method, kind } = list;
    if (method || kind !== 'init') throw new UnsafeEdit('its plugins are computed');
    if (value.type === 'ArrayExpression') return this.#prepend(value.start, value.elements[0], code, '');
    // The list may be `undefined` under some condition, which a spread would throw on.
    const [open, close] = mayNest ? ['', ''] : ['...((', ') ?? [])'];
    this.#edited.appendRight(value.start, `${shorthand ? 'plugins: ' : ''}[${code}, ${open}`);
    this.#edited.appendLeft(value.end, `${close}]`);
  }

  toString(): string {
    return this.#edited.toString();
  }

  #slice({ start, end }: { start: number; end: number }): string {
    return this.#text.slice(start, end);
  }

  #prepend(bracket: number, first: object | null | undefined, code: string, padding: string): void {
    const [space = ''] = /^\s*/.exec(this.#text.slice(bracket + 1)) ?? [];
    const text = first === undefined ? `${padding}${code}${padding}` : `${space}${code},${space ? '' : ' '}`;
    this.#edited.appendLeft(bracket + 1, text);
  }

  #exportOf(statement: Program['body'][number]): Expression | undefined {
    if (statement.type === 'ExportDefaultDeclaration') return statement.declaration as Expression;
    if (statement.type !== 'ExpressionStatement' || statement.expression.type !== 'AssignmentExpression')
      return undefined;
    return this.#slice(statement.expression.left) === 'module.exports' ? statement.expression.right : undefined;
  }

  #export(): Expression {
    if (!this.#exported) throw new UnsafeEdit('it has no default export');
    return this.#exported;
  }

  /** Follows type assertions, constants, `defineConfig` and functions with one way out to the object itself. */
  #objectOf(node: Argument | null | undefined, scope: Program['body'], depth: number): ObjectExpression {
    const follow = (next: Argument | null | undefined, inner = scope) => this.#objectOf(next, inner, depth + 1);
    if (node?.type === 'ObjectExpression') return node;
    if (!node || depth > 20) throw new UnsafeEdit('its settings are not a plain object');
    if (
      node.type === 'TSAsExpression' ||
      node.type === 'TSSatisfiesExpression' ||
      node.type === 'ParenthesizedExpression'
    ) {
      return follow(node.expression);
    }
    if (node.type === 'CallExpression' && CONFIG_HELPERS.has(this.#slice(node.callee)))
      return follow(node.arguments.at(-1));
    if (node.type === 'Identifier') {
      const constants = scope.flatMap((it) =>
        it.type === 'VariableDeclaration' && it.kind === 'const' ? it.declarations : [],
      );
      return follow(constants.findLast(({ id }) => id.type === 'Identifier' && id.name === node.name)?.init);
    }
    if (
      node.type !== 'ArrowFunctionExpression' &&
      node.type !== 'FunctionExpression' &&
      node.type !== 'FunctionDeclaration'
    ) {
      return follow(undefined);
    }
    if (node.body?.type !== 'BlockStatement') return follow(node.body);
    const { body } = node.body;
    const branches = body.filter(({ type }) => /^(If|Switch|Try)Statement$/.test(type));
    if (branches.some((branch) => /\breturn\b/.test(this.#slice(branch))))
      throw new UnsafeEdit('it returns several configs');
    return follow(body.find((it) => it.type === 'ReturnStatement')?.argument, [...scope, ...body]);
  }
}
