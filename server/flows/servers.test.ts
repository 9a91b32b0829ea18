import { expect, it } from 'vitest';
import { scratchFolder } from '../gate/testing/repository.ts';
import { Servers } from './servers.ts';

it.each([{ url: 'localhost:5173' }, { start: [{ command: 'exit 1', url: '/health' }] }])(
  'refuses the URL in %j at once',
  async (config) => {
    await expect(new Servers(scratchFolder(), config, { env: {} }).url()).rejects.toThrow('full http or https URL');
  },
);
