import { expect, test } from 'vitest';
import { Screen } from './screen.ts';
import { asksForSecret, isHidden } from './secrecy.ts';

async function screenOf(output) {
  const screen = new Screen(60, 5);
  await new Promise((done) => screen.write(output, done));
  return screen;
}

test.each([
  ['DB_PASSWORD: ', true],
  ['OPENAI_API_KEY=', true],
  ['accessToken? ', true],
  ['API key (from https://example.com/keys): ', true],
  ['Token (default: none): ', true],
  ['Enter your token:\r\n', true],
  ['Enter your token:\r\n> ', true],
  ['Token saved.\r\n> ', false],
  ['Enter your token:\r\nName: ', false],
  ['Shipping address: ', false],
])('%j asks for a secret: %s', async (output, expected) => {
  expect(asksForSecret((await screenOf(output)).question(''))).toBe(expected);
});

test('a question that has been answered is not asked by the next prompt', async () => {
  expect(asksForSecret((await screenOf('Password: \r\n> ')).question('Password: '))).toBe(false);
});

test.each([
  ['●●●●', true],
  ['****', true],
  ['pear', false],
  ['', false],
])('a full-screen program that shows %j for "pear" hides it: %s', async (shown, expected) => {
  expect(isHidden(await screenOf(`\x1b[?1049h${shown}`), 'pear', '')).toBe(expected);
});
