import { readFile } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { distFile } from '../../adapters/package-files.ts';
import { SDK_ASSETS } from '../../schema/constants.ts';
import { messageOf } from '../../schema/user-error.ts';
import { refusalOf } from './admission.ts';
import { DeadEnds } from './dead-ends.ts';
import { injectScript, isNavigation } from './html-injection.ts';
import { Relay, type RelayOptions } from './relay.ts';
import { workerLoader } from './worker-loader.ts';

export interface DevHostOptions extends RelayOptions {
  /** The path under which the dev server serves the app, with both slashes. */
  base: string;
  inject: boolean;
  /** The bundle that follows this dev server's hot updates in the page, and the settings that it reads. */
  companion: { file: string; settings(): object };
  /** Which project files were served, where the dev server can tell. */
  served?(): object;
}

const readDist = (name: string) => readFile(distFile(name), 'utf8');
const pathOf = ({ url = '' }: IncomingMessage) => url.split('?', 1)[0]!;

function send(response: ServerResponse, type: string, body: string | Promise<string>): true {
  Promise.resolve(body).then(
    (text) =>
      response.writeHead(200, { 'content-type': `${type}; charset=utf-8`, 'cache-control': 'no-store' }).end(text),
    (error: unknown) => response.writeHead(500, { 'content-type': 'text/plain' }).end(messageOf(error)),
  );
  return true;
}

/** Reticle's share of a dev server's own origin: the SDK, its later parts, and the relay. */
export class DevHost {
  readonly relay: Relay;
  readonly assets: string;
  readonly scriptUrl: string;
  readonly #options: DevHostOptions;
  readonly #deadEnds = new DeadEnds();

  constructor(options: DevHostOptions) {
    this.#options = options;
    this.relay = new Relay(options);
    this.assets = `${options.base}@reticle/`;
    this.scriptUrl = `${this.assets}page.js`;
  }

  /** Whether the request was ours to answer. */
  request(request: IncomingMessage, response: ServerResponse): boolean {
    const path = pathOf(request);
    const name = path.startsWith(this.assets) ? path.slice(this.assets.length) : undefined;
    if (name === 'page.js') return send(response, 'text/javascript', this.#pageScript());
    if (name && SDK_ASSETS.includes(name)) return send(response, 'text/javascript', readDist(name));
    const { served, inject } = this.#options;
    if (name === 'served' && served) return this.#sendToOwnPage(request, response, served);
    if (name === 'dead-end') return this.#sendToOwnPage(request, response, () => this.#deadEnds.answer(request));
    const loader = workerLoader(request.url ?? '', `${this.assets}worker.js`);
    if (loader) return send(response, 'text/javascript', loader);
    if (inject && isNavigation(request)) {
      injectScript(request, response, this.scriptUrl);
      this.#deadEnds.watch(request, response);
    }
    return false;
  }

  /** Whether the upgrade was ours to answer. */
  upgrade(request: IncomingMessage, socket: Socket, head: Buffer): boolean {
    if (pathOf(request) !== `${this.assets}socket`) return false;
    this.relay.accept(request, socket, head);
    return true;
  }

  async #pageScript(): Promise<string> {
    const { companion } = this.#options;
    const options = {
      url: `${this.assets}socket`,
      assets: this.assets,
      wrapsWorkers: true,
      deadEndsUrl: `${this.assets}dead-end`,
    };
    return [
      // Without its tag the document is what the server rendered, so hydration finds nothing amiss.
      `globalThis.__reticleOptions=${JSON.stringify(options)};document.currentScript?.remove();`,
      `((settings)=>{${await readDist(companion.file)}})(${JSON.stringify(companion.settings())});`,
      await readDist('page.js'),
    ].join('\n');
  }

  #sendToOwnPage(request: IncomingMessage, response: ServerResponse, read: () => object | null): true {
    refusalOf(request, this.#options.root).then(
      (refusal) =>
        refusal ? response.writeHead(403).end() : send(response, 'application/json', JSON.stringify(read())),
      () => response.writeHead(403).end(),
    );
    return true;
  }
}
