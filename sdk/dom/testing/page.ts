import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { afterEach, beforeEach, onTestFinished } from 'vitest';
import { page } from 'vitest/browser';
import { releaseHover } from '../../input/hover-styles.ts';
import { checkAction, perform, prepareFor, prepareForTarget } from '../../input/perform.ts';
import { reach } from '../../input/reach.ts';
import { nextTask } from '../../native.ts';
import { Patches } from '../../patch.ts';
import { trackShadowRoots } from '../roots.ts';
import { resolveTarget } from '../target.ts';

let patches;

beforeEach(async () => {
  if (innerWidth !== 900) await page.viewport(900, 600);
  patches = new Patches();
  trackShadowRoots(globalThis, patches, () => {});
});

afterEach(() => {
  patches.stop();
  releaseHover();
});

export function show(html) {
  document.body.innerHTML = html;
  scrollTo(0, 0);
}

export function render(element) {
  show('<div id="root"></div>');
  const root = createRoot(byId('root'));
  onTestFinished(() => root.unmount());
  const update = (next) => flushSync(() => root.render(next));
  update(element);
  return update;
}

export const byId = (id) => document.getElementById(id);

export async function showFrame(html, attributes = '') {
  document.body.insertAdjacentHTML('beforeend', `<iframe ${attributes}></iframe>`);
  const frame = document.body.lastElementChild;
  await new Promise((loaded) => Object.assign(frame, { onload: loaded, srcdoc: html }));
  return frame;
}

export const pace = (ms) => new Promise((done) => (ms ? setTimeout(done, ms) : nextTask(done)));

/** Acts as the SDK does. `target` is a query or an element's id. */
export async function act(action, target, args = {}, file) {
  const el = typeof target === 'string' ? byId(target) : resolveTarget({ target });
  await Promise.all([prepareFor(action, args), prepareForTarget(el)]);
  checkAction(el, action, args);
  const obstacle = reach(el, action);
  if (obstacle) throw new Error(`blocked: ${JSON.stringify(obstacle)}`);
  await perform(el, action, args, { pace, file });
}

export function refusalOf(run) {
  try {
    run();
  } catch ({ code, message, details }) {
    return { code, message, details };
  }
  throw new Error('Nothing was refused');
}
