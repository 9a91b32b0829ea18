// What the apps are made of.
declare global {
  var beats: number | undefined;
}

const run = Math.random().toString(36).slice(2);

/** The URL of an endpoint that answers as `plan` says; see backend.ts. */
export const api = (name: string, plan = '200') => `/api/${name}?plan=${plan}&run=${run}`;
/** The endpoint that most cases write to. Only the broken twin's write fails. */
export const notes = (isBroken: boolean) => api('notes', isBroken ? '500@40' : '200@40');
export const send = (url: string, body: unknown = { title: 'Tea' }) =>
  fetch(url, { method: 'POST', body: JSON.stringify(body) });
export const wait = (ms: number) => new Promise((done) => setTimeout(done, ms));

/** Keeps the page from running anything else, frames included. */
export function starve(ms: number): void {
  for (const until = performance.now() + ms; performance.now() < until;);
}

export function add<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, properties: object = {}) {
  return document.body.appendChild(Object.assign(document.createElement(tag), properties));
}

export const say = (textContent = 'Saved') => add('p', { textContent });
export const go = (onclick?: () => unknown, textContent = 'Go') => add('button', { textContent, onclick });
/** A button that says "Saved" before it knows. */
export const hopeful = (save: () => unknown) => go(() => (say(), save()));

/** Counts a turn of background activity. */
export const beat = () => void (globalThis.beats = (globalThis.beats ?? 0) + 1);
export const heartbeat = () => send(api('heartbeat', '503')).then(beat);
export const poll = () => fetch(api('feed')).then(beat);

export async function warmedUp(turns = 3): Promise<void> {
  while ((globalThis.beats ?? 0) < turns) await wait(21);
}

/** This page's URL with one more parameter, by which a case tells its second page from its first. */
export const pageWith = (parameter: string) => `${location.pathname}${location.search}&${parameter}`;
export const has = (parameter: string) => new URLSearchParams(location.search).has(parameter);
