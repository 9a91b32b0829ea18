// A browser stays on its page, and tells it nothing, when a navigation is answered with an attachment or with no content.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { unescape } from 'node:querystring';
import type { DeadEnd } from '../../schema/wire.ts';

const MOST_KEPT = 50;
const MOST_REDIRECTS = 20;

type Answer = { askedAt: number } & (DeadEnd | { redirect: string });

function keyOf(url: string, base = '/'): string {
  const { pathname, search } = new URL(url, new URL(base, 'http://localhost'));
  return pathname + search;
}

function fileName(disposition: string, key: string): string {
  const encoded = /filename\*=[^']*'[^']*'([^;\s]+)/i.exec(disposition)?.[1];
  const [, quoted, bare] = /filename=(?:"([^"]*)"|([^;]*))/i.exec(disposition) ?? [];
  const name = encoded ? unescape(encoded) : (quoted ?? bare);
  return (name || key.replace(/\?.*/, '').split('/').at(-1) || 'download').slice(0, 300);
}

export const isAttachment = (response: ServerResponse): boolean =>
  /^\s*attachment/i.test(String(response.getHeader('content-disposition')));

function outcomeOf(response: ServerResponse, key: string): DeadEnd | { redirect: string } | undefined {
  const status = response.statusCode;
  const [disposition = '', location = ''] = ['content-disposition', 'location'].map((name) =>
    response.getHeader(name)?.toString(),
  );
  if (status === 204 || status === 205) return { status };
  if (status < 300 && isAttachment(response)) return { status, download: fileName(disposition, key) };
  const isRedirect = status >= 300 && status < 400 && location !== '' && URL.canParse(location, 'http://localhost');
  return isRedirect ? { redirect: keyOf(location, key) } : undefined;
}

export class DeadEnds {
  readonly #answers = new Map<string, Answer>();

  /** Notes how this navigation is answered, once the whole answer has been sent. */
  watch({ url = '/' }: IncomingMessage, response: ServerResponse): void {
    if (!URL.canParse(url, 'http://localhost')) return;
    const key = keyOf(url);
    const askedAt = Date.now();
    this.#answers.delete(key);
    response.once('finish', () => {
      const outcome = outcomeOf(response, key);
      if (outcome) this.#answers.set(key, { ...outcome, askedAt });
      if (this.#answers.size > MOST_KEPT) this.#answers.delete(this.#answers.keys().next().value ?? '');
    });
  }

  /** The dead end that a navigation to `url` has met `since` then. It is told once, so it cannot pass for a later one's. */
  answer(question: IncomingMessage): DeadEnd | null {
    const query = new URLSearchParams(question.url?.replace(/^[^?]*/, ''));
    const [url, since] = [query.get('url') ?? '', Number(query.get('since'))];
    if (!URL.canParse(url)) return null;
    let key = keyOf(url);
    for (let hop = 0; hop <= MOST_REDIRECTS; hop++) {
      const answer = this.#answers.get(key);
      if (!answer || answer.askedAt < since) return null;
      if ('status' in answer) {
        this.#answers.delete(key);
        return { status: answer.status, download: answer.download };
      }
      key = answer.redirect;
    }
    return null;
  }
}
