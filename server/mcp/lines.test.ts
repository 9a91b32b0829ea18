import { Readable } from 'node:stream';
import { expect, it } from 'vitest';
import { linesOf } from './lines.ts';

it('splits at line feeds alone, wherever the chunks are cut, and leaves out an unfinished line', async () => {
  const bytes = Buffer.from('"a\u2028é"\n2\n3');
  for (let cut = 0; cut <= bytes.length; cut++) {
    const lines = [];
    for await (const line of linesOf(Readable.from([bytes.subarray(0, cut), bytes.subarray(cut)])))
      lines.push(String(line));
    expect(lines).toEqual(['"a\u2028é"\n', '2\n']);
  }
});
