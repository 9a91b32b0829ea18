import { expect, it } from 'vitest';
import { junitOf } from './junit.ts';

it("keeps an app's text as text", () => {
  const text = '"/><testcase name="x">]]>&\0\uD800';
  const xml = junitOf([{ flow: 'pay', status: 'error', because: text, source: `a.js\n${text}` }]);
  const escaped = '&quot;/&gt;&lt;testcase name=&quot;x&quot;&gt;]]&gt;&amp;\\u0000\uFFFD';
  expect(xml).toContain(`<failure message="${escaped}">${escaped}\ncontrol: a.js ${escaped}</failure>`);
});
