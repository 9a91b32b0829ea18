import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { buildPageScript } from './page-script.ts';

/** Room for the options and the settings that a plugin puts before the script. */
const PREFACE_BYTES = 300;

test.each(['vite-page.js', 'next-page.js'])(
  'the one request of a page is ASCII, and at most 60 KB gzipped, with %s',
  async (name) => {
    const script = readFileSync(`dist/${name}`, 'utf8') + (await buildPageScript())['page.js'];
    expect(script, 'It must read the same in any encoding').not.toMatch(/[^\0-~]/);
    expect(gzipSync(script).length + PREFACE_BYTES).toBeLessThanOrEqual(60_000);
  },
);
