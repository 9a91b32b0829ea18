import { EventEmitter } from 'node:events';
import { expect, test } from 'vitest';
import { DeadEnds } from './dead-ends.ts';

function devServer() {
  const deadEnds = new DeadEnds();
  function serve(url, statusCode, headers = {}) {
    const response = Object.assign(new EventEmitter(), { statusCode, getHeader: (name) => headers[name] });
    deadEnds.watch({ url }, response);
    response.emit('finish');
  }
  const ask = (path, since = 0) =>
    deadEnds.answer({ url: `/dead-end?url=${encodeURIComponent(`http://localhost:5173${path}`)}&since=${since}` });
  return { serve, ask };
}

test.each([
  ['attachment; filename="my notes.csv"', 'my notes.csv'],
  ['attachment; filename=a.csv; size=3', 'a.csv'],
  [`Attachment; filename="e.csv"; filename*=UTF-8''%C3%A9.csv`, 'é.csv'],
  ['attachment', 'report'],
])('names the download of %s', (disposition, download) => {
  const { serve, ask } = devServer();
  serve('/api/report?all', 200, { 'content-disposition': disposition });
  expect(ask('/api/report?all#top')).toEqual({ status: 200, download });
});

test('follows a redirect, and not a loop of them', () => {
  const { serve, ask } = devServer();
  serve('/a/save', 303, { location: 'done' });
  serve('/a/done', 204);
  serve('/loop', 302, { location: '/loop' });
  expect([ask('/a/save'), ask('/loop')]).toEqual([{ status: 204 }, null]);
});

test("an earlier navigation's dead end does not pass for a later one's", () => {
  const { serve, ask } = devServer();
  serve('/save', 204);
  expect(ask('/save', Date.now() + 1)).toBeNull();
  expect([ask('/save'), ask('/save')]).toEqual([{ status: 204 }, null]);
  serve('/save', 204);
  serve('/save', 500, { 'content-disposition': 'attachment' });
  expect(ask('/save')).toBeNull();
});
