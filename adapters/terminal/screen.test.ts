import { expect, test } from 'vitest';
import { textReading } from './readings.ts';
import { Screen, SCROLLBACK_LINES } from './screen.ts';

const draw = (screen, output) => new Promise((done) => screen.write(output, done));
const lines = (count, text = 'line') => `${text}\r\n`.repeat(count);

test('a wrapped line is one line, with the space at its fold', async () => {
  const screen = new Screen(10, 5);
  await draw(screen, 'abcdefghi jklm 日本語');
  expect([screen.text, screen.highlighted]).toEqual(['abcdefghi jklm 日本語', 'abcdefghi jklm 日本語']);
});

test.each([20, SCROLLBACK_LINES + 20])(
  'text that scrolled off %i lines ago is not new after a clear',
  async (count) => {
    const screen = new Screen(20, 5);
    await draw(screen, lines(count, 'old') + lines(5));
    const mark = screen.mark();
    await draw(screen, `\x1b[2J\x1b[Hfresh\r\n${lines(10)}`);
    expect(screen.since(mark)).toMatchObject({ text: expect.stringMatching(/^fresh/), isPartial: false });
  },
);

test('an absence is undecided once output has left the scrollback', async () => {
  const screen = new Screen(20, 5);
  await draw(screen, lines(10));
  const mark = screen.mark();
  await draw(screen, `error\r\n${lines(SCROLLBACK_LINES + 10)}`);
  expect(textReading(screen.since(mark), 'error', 0, 0)).toMatchObject({ count: 0, unwatched: 'scrollback' });
});

test('a line whose start has scrolled off is whole', async () => {
  const screen = new Screen(10, 3);
  await draw(screen, 'key abcdefghijklm\r\none\r\ntwo');
  expect(screen.highlighted).toBe('key abcdefghijklm\none\ntwo');
});

test.each([
  ['\x1b[2J', ['Saved']],
  ['\x1b[H\x1b[J', ['Saved']],
  ['\x1bc', ['Saved']],
  ['\x1b[?1049h', ['Saved']],
  ['\x1b[J\x1b[?25l', []],
])('before %j, a look is taken at %j', async (sequence, expected) => {
  const screen = new Screen(10, 3);
  const seen = [];
  screen.beforeErasing(() => seen.push(screen.text));
  await draw(screen, `Saved${sequence}`);
  expect(seen).toEqual(expected);
});
