import { expect, it } from 'vitest';
import { Config } from './config.ts';
import { validate } from './validation.ts';

it.each([
  [[{ command: 'a', uri: 'b' }], 'start.0 has no field "uri". It accepts: command, url.'],
  [['a', { url: 'b' }], 'start.1 needs command. It accepts: command, url.'],
  [[{ command: null }], 'start.0.command must be string.'],
  [5, 'start must be string.'],
])('names the fault inside a union in %j', (start, message) => {
  expect(() => validate(Config, { start }, '.reticle.json')).toThrow(`.reticle.json: ${message}`);
});
