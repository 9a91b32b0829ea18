import { expect, test } from 'vitest';
import { ipcResultOf } from './mock-ipc.ts';

test.each([
  ['null', null],
  ['{"id":1}', { id: 1 }],
  ['plain', 'plain'],
])('a mocked call whose body is %s gives that value', (body, value) => {
  expect(ipcResultOf({ status: 200, body })).toEqual({ failed: false, value });
});
