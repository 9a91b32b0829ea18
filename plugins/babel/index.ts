import type { ConfigAPI, NodePath, PluginObj, PluginPass, types as Types } from '@babel/core';
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { readConfig } from '../../adapters/config.ts';
import { reportKey } from '../../adapters/credentials.ts';
import { runningDaemon } from '../../adapters/running-daemon.ts';
import { isDependency, pathFrom } from '../../adapters/paths.ts';
import { findRoot } from '../../adapters/project.ts';
import { DEFAULT_PORT, SOCKET_PATH, SOURCE_ATTRIBUTE, WEBPACK_PARAMETER } from '../../schema/constants.ts';
import { isCustomElement, reachesDom } from '../stamps/dom-tags.ts';

type Babel = ConfigAPI & typeof import('@babel/core');

function isDom({ node, parentPath }: NodePath<Types.JSXElement>): boolean {
  const { name } = node.openingElement;
  if (name.type !== 'JSXIdentifier') return false;
  if (reachesDom(name.name, false) || isCustomElement(name.name)) return true;
  const around = parentPath.find((path) => path.isJSXElement());
  return reachesDom(name.name, true) && around !== null && isDom(around as NodePath<Types.JSXElement>);
}

/** A call of `reticle.connect` that leaves the address and the key to us. */
function wantsAddress(path: NodePath<Types.CallExpression>): boolean {
  const callee = path.get('callee');
  if (!callee.isMemberExpression() || !callee.get('property').isIdentifier({ name: 'connect' })) return false;
  if (!callee.get('object').referencesImport('reticle/sdk', 'reticle')) return false;
  const [options] = path.node.arguments;
  const isOther = (it: Types.ObjectExpression['properties'][number]) =>
    it.type === 'ObjectProperty' && it.key.type === 'Identifier' && it.key.name !== 'url' && it.key.name !== 'token';
  return !options || (options.type === 'ObjectExpression' && options.properties.every(isOther));
}

function addressOf(root: string, query: string) {
  const port = process.env.RETICLE_PORT ?? readConfig(root).port ?? runningDaemon(root)?.port ?? DEFAULT_PORT;
  return { url: `ws://127.0.0.1:${port}${SOCKET_PATH}${query}`, token: reportKey(root) };
}

function plugin(babel: Babel): PluginObj {
  const { types, template } = babel;
  if (babel.env(['production', 'test'])) return { name: 'reticle', visitor: {} };
  // `webpack --mode production` does not tell Babel. There the bundler is left to drop what is added.
  const underWebpack = babel.caller((caller) => caller?.name === 'babel-loader');
  const inDevelopment = (fields: Types.Expression) =>
    underWebpack ? template.expression.ast`process.env.NODE_ENV === 'production' ? {} : ${fields}` : fields;

  function connectOptions(root: string): Types.Expression {
    const address = types.valueToNode(addressOf(root, underWebpack ? `?${WEBPACK_PARAMETER}` : ''));
    if (!underWebpack) return address;
    const webpack = template.expression.ast`{ root: ${types.stringLiteral(root)}, hot: import.meta.webpackHot }`;
    return types.objectExpression([...address.properties, types.objectProperty(types.identifier('webpack'), webpack)]);
  }

  function enter(program: NodePath<Types.Program>, { filename }: PluginPass): void {
    if (!filename || isDependency(filename)) return;
    const root = findRoot(existsSync(filename) ? dirname(filename) : undefined);
    // A pass of its own, ahead of the plugins that compile JSX and imports away.
    program.traverse({
      JSXElement(path) {
        const { openingElement, loc } = path.node;
        const { attributes } = openingElement;
        const isStamped = attributes.some((it) => it.type === 'JSXAttribute' && it.name.name === SOURCE_ATTRIBUTE);
        if (!loc || isStamped || !isDom(path)) return;
        const source = `${pathFrom(root, filename)}:${loc.start.line}:${loc.start.column + 1}`;
        const stamp = underWebpack
          ? types.jsxSpreadAttribute(inDevelopment(types.valueToNode({ [SOURCE_ATTRIBUTE]: source })))
          : types.jsxAttribute(types.jsxIdentifier(SOURCE_ATTRIBUTE), types.stringLiteral(source));
        // A `key` after a spread would change how the element is compiled.
        attributes.push(stamp);
      },
      CallExpression(path) {
        if (!wantsAddress(path)) return;
        const options = (path.node.arguments[0] ??= types.objectExpression([])) as Types.ObjectExpression;
        options.properties.push(types.spreadElement(inDevelopment(connectOptions(root))));
      },
    });
  }
  return { name: 'reticle', visitor: { Program: enter } };
}

/** Stamps JSX and gives `reticle.connect()` the project's address and key, in development only. */
const reticleBabel = plugin as (babel: object) => { name?: string; visitor: object };
export default reticleBabel;
