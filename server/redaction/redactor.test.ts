import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Redactor } from './redactor.ts';

const redact = (shape) => new Redactor('key').redact(shape);
function knowing(...typed) {
  const redactor = new Redactor('key');
  redactor.learn(...typed);
  return redactor;
}
const S = 'SeCrEt12345678abcdefgh';

describe('hides', () => {
  it.each([
    ['a secret key', { data: { user: { accessToken: S } } }],
    ['everything under one', { data: { credentials: [{ first: S }] } }],
    ['a name and value pair', { data: [{ name: 'password', value: S }] }],
    ['a value read by its path', { path: 'auth.refresh_token', value: S }],
    ['a session cookie', { value: { cookies: { 'connect.sid': S } } }],
    ['a JSON body', { body: JSON.stringify({ a: { api_key: S } }) }],
    ['JSON inside JSON', { body: JSON.stringify({ a: JSON.stringify({ password: S }) }) }],
    ['a cut JSON body', { body: `{"a":1,"password":"${S}…[cut 9]` }],
    ['JSON in a log line', { text: `sent {"token":"${S}"} ok` }],
    ['a form body', { body: `user%5Bpassword%5D=${S}&x=1` }],
    ['a query', { url: `/cb?state=1&code=${S}` }],
    ['a fragment', { url: `/#access_token=${S}` }],
    ['a URL inside a value', { text: `passthrough: /x?token=${S}` }],
    ["a URL's password", { text: `postgres://app:${S}@db/main` }],
    ['a bearer token', { text: `Authorization: Bearer ${S}` }],
    ['a JWT', { text: `got eyJhbGciOiJI.eyJzdWIiOiIx.${S}` }],
    ["a provider's key", { text: `using sk-${S}` }],
    ['a private key', { text: `-----BEGIN RSA PRIVATE KEY-----\n${S}\n-----END RSA PRIVATE KEY-----` }],
    ['what is typed into a secret field', { secret: true, args: { value: S } }],
    ["a claim's expectation", { kind: 'state', path: 'auth.token', equals: S }],
    ["a payload field that is named like one of Reticle's", { data: { id: `Bearer ${S}` } }],
    ['a name with an acronym', { data: { JWTToken: S, DBPassword: S } }],
    ['a name in one word', { body: `newpassword=${S}&csrfmiddlewaretoken=${S}` }],
    ['recovery codes', { data: { recovery_codes: [S] } }],
    ['the entries of a map', { data: [['x-api-key', S]] }],
    ['a key of an object', { data: { cache: { [`/me?token=${S}`]: 1 } } }],
    ['nested JSON in a log line', { text: `state {"credentials":{"first":"${S}"}} saved` }],
    ['a line of a stream', { body: `event: a\ndata: {"fields":[{"name":"pin","value":"${S}"}]}\n\n` }],
    ['a list in a cut body', { body: `{"a":[1],"apiKeys":[{"of":"]","is":"x"},{"is":"${S}…[cut 9]` }],
    ['the second object of a log line', { text: `{"a":1} {"secrets":{"db":"${S}"}}` }],
    ['logged entries', { text: `headers [["accept","*/*"],["x-api-key","${S}"]]` }],
    ['a logged token', { text: `got token ${S}` }],
    ["another scheme's header", { text: `Authorization: Token ${S}` }],
    ['a key that the page shows', { text: `Your API key: ${S}` }],
    ['a logged map', { text: `Map { 'password' => '${S}' }` }],
    ['XML', { body: `<login><ns:Password>${S}</ns:Password></login>` }],
    ['a hidden field', { body: `<input name="authenticity_token" type="hidden" value="${S}">` }],
    ['a meta tag', { body: `<meta name="csrf-token" content="${S}">` }],
    ['a multipart body', { body: `Content-Disposition: form-data; name="password"\r\n\r\n${S}\r\n--x` }],
    ['a URL inside a URL', { url: `/login?next=${encodeURIComponent(`/cb?a=1&token=${S}`)}` }],
    ['JSON inside a URL', { url: `/rpc?input=${encodeURIComponent(JSON.stringify({ password: S }))}` }],
    ['a header inside a URL', { url: `/socket?h=Bearer%20${S}` }],
    ["a URL's password with no user", { text: `redis://:${S}@cache` }],
    ['an encrypted private key', { text: `-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4\n\n${S}\n-----END` }],
    ['a token under an ordinary name, beside its own', { data: { link: `/files/${S}`, accessToken: S } }],
  ])('%s', (_name, shape) => {
    expect(JSON.stringify(redact(shape))).not.toContain(S);
  });

  it('a card number, and keeps JSON valid', () => {
    expect(JSON.parse(redact({ body: '{"n":4242424242424242,"s":"4242-4242-4242-4242"}' }).body)).toEqual({
      n: expect.stringMatching(/^\[REDACTED/),
      s: expect.stringMatching(/^\[REDACTED/),
    });
  });

  it('a typed secret in every spelling, under any name', () => {
    const typed = `p@ss "wörd"/<😀>\\'&`;
    const inJson = (text) => JSON.stringify(text).slice(1, -1);
    const inForm = (text) => new URLSearchParams({ s: text }).toString().slice(2);
    const spellings = [
      typed,
      inJson(typed),
      inJson(inJson(typed)),
      inJson(typed).replace(/[^ -~]|[<>&]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
      inForm(typed),
      inForm(inForm(typed)),
      encodeURI(typed),
      encodeURIComponent(inJson(typed)),
      encodeURIComponent(typed).replace(/%../g, (byte) => byte.toLowerCase()),
      typed.replace('&', '&amp;').replaceAll('"', '&quot;').replace('<', '&lt;').replace("'", '&#x27;'),
    ];
    const { texts } = knowing(typed).redact({ texts: spellings });
    expect([...new Set(texts)]).toEqual([redact({ data: { password: typed } }).data.password]);
  });

  it.each(['', 'a:', 'ann:'])('a typed secret in base64, after "%s"', (user) => {
    const { text } = knowing('tiger?lily>>').redact({ text: btoa(`${user}tiger?lily>>`) });
    expect(text).toMatch(/^.{0,6}\[REDACTED:\w+\].{0,3}$/);
  });

  it('the start of a typed secret that a cut has split', () => {
    expect(knowing('tiger-lily').redact({ text: 'sent tiger-li…[cut 2]' }).text).toBe('sent [REDACTED]…[cut 2]');
  });

  it('a typed code that is sent as a number', () => {
    expect(knowing('493817').redact({ body: '{"answer":493817}' }).body).not.toContain('493817');
  });

  it('the value after a name that was typed on the way to a password', () => {
    expect(knowing('pass', 'password', 'password1').redact({ text: `password=${S}` }).text).not.toContain(S);
  });

  it('a token wherever it goes once it has been seen under its name', () => {
    const redactor = new Redactor('key');
    const { data } = redactor.redact({ data: { access_token: S } });
    expect(redactor.redact({ url: `/files/${S}/a.png` }).url).toBe(`/files/${data.access_token}/a.png`);
  });

  it('many long typed secrets', () => {
    const secrets = fc.sample(fc.string({ minLength: 4096, maxLength: 4096 }), { seed: 5, numRuns: 30 });
    const redactor = knowing(...secrets, 'é'.repeat(4096));
    expect(redactor.redact({ text: secrets[7] }).text.trim()).toMatch(/^(\[REDACTED:\w+\]\s*)+$/);
  });

  it('a name again once the project no longer allows it', () => {
    const redactor = new Redactor('key');
    redactor.setRules({ allow: ['token'] });
    expect(redactor.redact({ data: { token: 'a' } }).data.token).toBe('a');
    redactor.setRules(undefined);
    expect(redactor.redact({ data: { token: 'a' } }).data.token).toMatch(/REDACTED/);
  });

  it("a project's own names, but not those it allows", () => {
    const redactor = new Redactor('key');
    redactor.addRules({ keys: ['iban'], allow: ['pageToken'] });
    expect(redactor.redact({ body: `{"iban":"${S}","pageToken":"2"}` }).body).toMatch(
      /^\{"iban":"\[REDACTED:\w+\]","pageToken":"2"\}$/,
    );
  });
});

describe('leaves', () => {
  it.each([
    { data: { maxTokens: 100, tokenCount: 3, showPassword: true, author: 'x', key: 'row-1', passenger: 'y' } },
    { body: '{ "id": 12345678901234567890, "at": 1798884000000 }' },
    { text: 'Password: must be longer' },
    { url: '/cart?code=SAVE10&next=%2Fa%3Fb%3D1' },
    { text: 'The token is misconfigured-somehow; session 550e8400-e29b-41d4-a716-446655440000 ended' },
    { data: { secretary: 'Ann', spinner: 'on', fields: ['password', 'email'] } },
    { kind: 'signal', dataMatches: { token: '*' } },
  ])('%j', (shape) => {
    expect(redact(shape)).toBe(shape);
  });

  it('the rest of a cut body, and its cut mark', () => {
    const { body } = redact({ body: '{"secrets":["a"],"b":["c"],"passwords":["d…[cut 9]' });
    expect(body).toMatch(/^\{"secrets":\["\[REDACTED:\w+\]"\],"b":\["c"\],"passwords":\["\[REDACTED:\w+\]…\[cut 9\]$/);
  });

  it('the cut mark after a secret that was cut', () => {
    expect(redact({ body: `{"password":"${S}…[cut 9]` }).body).toMatch(/\]…\[cut 9\]$/);
  });

  it('the id of a session in a route', () => {
    expect(redact({ data: { sessionId: S, link: `/chat/${S}` } }).data.link).toBe(`/chat/${S}`);
  });

  it('the digits of long numbers beside a secret', () => {
    const ids = '"ids":[1234567890123456789,1234567890123456788]';
    expect(redact({ body: `{${ids},"token":"a"}` }).body).toContain(ids);
  });

  it("Reticle's own words when a password equals one", () => {
    const redactor = new Redactor('key');
    redactor.learn('click');
    expect(redactor.redact({ action: 'click', text: 'clicked' })).toEqual({ action: 'click', text: 'clicked' });
  });
});

it('gives a secret one mark on every channel, and another under another key', () => {
  const { data, body, url } = redact({ data: { token: 'a b/c' }, body: '{"token":"a b/c"}', url: '?token=a+b%2Fc' });
  expect([JSON.parse(body).token, url.slice(7)]).toEqual([data.token, data.token]);
  expect(new Redactor('other').redact({ data: { token: 'a b/c' } }).data.token).not.toBe(data.token);
});

it('changes nothing the second time, and never its input', () => {
  const word = fc.oneof(fc.constantFrom('password', 'token=', '"secret":"', 'Bearer ', '&', '"', ': ', S), fc.string());
  const text = fc.array(word, { maxLength: 6 }).map((words) => words.join(''));
  const property = fc.property(fc.dictionary(word, fc.oneof(text, fc.jsonValue())), text, (data, body) => {
    const shape = { data, body };
    const before = JSON.stringify(shape);
    const once = redact(shape);
    expect(JSON.stringify(shape)).toBe(before);
    expect(redact(once)).toEqual(once);
  });
  fc.assert(property, { seed: 11, numRuns: 1000 });
});

// Each of these takes minutes if a pattern starts over at every position, and the test then runs out of time.
it.each([
  ':a',
  '://a',
  'eyJ-',
  'token ',
  'key="',
  '{"',
  '"secret":[',
  '[["a","',
  '%25',
  'name="a" ',
  '<a>',
  'Basic a',
  '…',
  ' ',
  '\\',
])('reads a megabyte of %j in one pass', (unit) => {
  const { text } = knowing('tiger "lily').redact({ text: `${unit.repeat(2 ** 20 / unit.length)} pin=${S}` });
  expect(text).not.toContain(S);
});
