/** The helpers that end each exported test, as JavaScript. */
export const SUPPORT = String.raw`
function fill(text) {
  return text.replace(/\{\{([\w.]+)\}\}/g, (found, name) => {
    if (!name.startsWith('secret.')) return Object.hasOwn(variables, name) ? variables[name] : found;
    const key = 'RETICLE_SECRET_' + name.slice('secret.'.length);
    if (!process.env[key]) throw new Error('Set ' + key + ' in the environment.');
    return process.env[key];
  });
}

function fillPattern(text) {
  const name = Object.keys(variables).find((each) => text === '{{' + each + '}}');
  return name === undefined ? fill(text) : variables[name];
}

/** All of a text, but for the mark after a label. */
function whole(text) {
  const words = text.trim().split(/\s+/).map((word) => word.replace(/[^\w]/g, (char) => '\\u' + char.charCodeAt(0).toString(16).padStart(4, '0')));
  return new RegExp('^\\s*' + words.join('\\s+') + '[\\s*:]*$', 'i');
}

/** Among several matches, a visible one comes first, and then one whose whole text fits. */
async function best(all, wholly = all) {
  await all.first().waitFor({ state: 'attached' });
  for (const preferred of [wholly.filter({ visible: true }), all.filter({ visible: true }), wholly])
    if ((await preferred.count()) > 0) return preferred;
  return all;
}

/** Types after what the field holds, or at the caret if it has the focus already. */
async function append(field, text) {
  await field.evaluate((element) => {
    if (element.matches(':focus')) return;
    element.focus();
    if (typeof element.selectionStart === 'number') element.setSelectionRange(element.value.length, element.value.length);
    else getSelection().modify('move', 'forward', 'documentboundary');
  });
  await field.pressSequentially(text);
}

/** Runs in the page, and keeps when each pending timer is due. */
function noteTimers() {
  const due = (window.pendingTimers = new Map());
  const { setTimeout: set, clearTimeout: clear } = window;
  window.setTimeout = (run, delay, ...args) => {
    if (typeof run !== 'function') return set(run, delay, ...args);
    const id = set(() => (due.delete(id), run.apply(window, args)), delay);
    due.set(id, Date.now() + (Number(delay) || 0));
    return id;
  };
  window.clearTimeout = (id) => (due.delete(id), clear(id));
}

function isAt(page, { pathname, contains = '' }) {
  const url = new URL(page.url());
  const paths = [url.pathname, url.hash.slice(1).split('?')[0]];
  return (pathname === undefined || paths.includes(pathname)) && (url.pathname + url.search + url.hash).includes(contains);
}

function fits(value, pattern) {
  if (pattern === undefined) return true;
  if (pattern === '*') return value !== undefined;
  if (typeof pattern !== 'object' || pattern === null) return value === pattern;
  if (Array.isArray(pattern) && value?.length !== pattern.length) return false;
  return Object.entries(pattern).every(([key, part]) => fits(value?.[key], part));
}

function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Notes the page's requests, console lines and downloads, each with its place in time. */
function watch(page) {
  const events = [];
  const open = new Map();
  const note = (event) => (events.push(event), event);
  page.on('console', (line) => note({ kind: 'console', level: line.type().replace('warning', 'warn'), text: line.text() }));
  page.on('pageerror', (error) => note({ kind: 'console', level: 'error', text: String(error) }));
  page.on('download', (file) => note({ kind: 'download', text: file.suggestedFilename() }));
  page.on('request', (request) => {
    if (!['fetch', 'xhr', 'document'].includes(request.resourceType())) return;
    open.set(request, note({ kind: 'net', method: request.method(), url: request.url(), sent: parse(request.postData()) }));
  });
  const end = async (request) => {
    if (!open.has(request)) return;
    const response = await request.response();
    const body = (await response?.text().catch(() => '')) ?? '';
    Object.assign(open.get(request), { status: response?.status(), ok: (response?.status() ?? 999) < 400, text: body, answer: parse(body) });
    open.delete(request);
  };
  page.on('requestfinished', (request) => end(request).catch(() => {}));
  page.on('requestfailed', (request) => end(request).catch(() => {}));
  const isMatch = (event, wanted) =>
    fits(event, { level: wanted.level, method: wanted.method?.toUpperCase(), status: wanted.status, ok: wanted.ok }) &&
    fits(event, { sent: wanted.requestMatches, answer: wanted.responseMatches }) &&
    (event.url ?? '').includes(wanted.urlContains ?? '') &&
    (event.text ?? '').includes(wanted.contains ?? wanted.bodyContains ?? wanted.nameContains ?? '');
  const isBusy = (since) => [...open.values()].some((event) => events.indexOf(event) >= since);
  // A document that is being replaced cannot answer.
  const hasTimer = (withinMs) =>
    page.evaluate((ms) => [...(window.pendingTimers?.values() ?? [])].some((at) => at <= Date.now() + ms), withinMs).catch(() => true);
  return {
    now: () => events.length,
    count: (kind, since, wanted) => events.slice(since).filter((event) => event.kind === kind && isMatch(event, wanted)).length,
    /** Waits for the requests since that place to end. */
    settled: (since = 0) => expect.poll(() => isBusy(since)).toBe(false),
    /** Waits for the timers that are due in that time, and for the requests that they send. */
    async finished(since, withinMs) {
      const end = Date.now() + withinMs;
      // Quiet twice in a row, since the page handles an answer just after it has come.
      for (let quiet = 0; quiet < 2 && Date.now() < end; await new Promise((done) => setTimeout(done, 25)))
        quiet = (await hasTimer(end - Date.now())) || isBusy(since) ? 0 : quiet + 1;
      await this.settled(since);
    },
    async remember(name, since, path) {
      const answers = () => events.slice(since).filter(({ method }) => method !== 'GET').map(({ answer }) => answer);
      const find = () => answers().map((answer) => path.split('.').reduce((at, key) => at?.[key], answer)).find((value) => value != null);
      await expect.poll(find).toBeDefined();
      variables[name] = find();
    },
  };
}

async function mock(page, mocks) {
  await page.unrouteAll();
  for (const { urlContains, method, status, body, contentType, delayMs = 0, abort, nth } of mocks.toReversed()) {
    let matches = 0;
    await page.route((url) => url.href.includes(urlContains), async (route) => {
      const request = route.request();
      if (!['fetch', 'xhr'].includes(request.resourceType()) || (method && method.toUpperCase() !== request.method())) return route.fallback();
      if (nth !== undefined && matches++ !== nth) return route.fallback();
      await new Promise((done) => setTimeout(done, delayMs));
      if (delayMs > 0 && status === undefined && body === undefined && !abort) return route.continue();
      return abort ? route.abort() : route.fulfill({ status, contentType, ...(typeof body === 'string' ? { body } : { json: body ?? {} }) });
    });
  }
}
`;
