import { expect, test } from 'vitest';
import { eventParser } from './event-stream.ts';

const LINES = [
  ': ping',
  '',
  'event: a',
  'data: one',
  'data:  two',
  '',
  'database: no',
  'data',
  '',
  'data:3',
  '',
  'data: x',
];

test.each(['\n', '\r\n', '\r'])('reads the events of a stream whose lines end in %j, wherever it is split', (end) => {
  const text = LINES.join(end) + end;
  for (let at = 0; at <= text.length; at++) {
    const events: string[] = [];
    [text.slice(0, at), text.slice(at)].forEach(eventParser((data) => events.push(data)));
    expect(events).toEqual(['one\n two', '', '3']);
  }
});
