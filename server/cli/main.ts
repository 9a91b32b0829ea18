#!/usr/bin/env node
import { CommanderError } from 'commander';
import { messageOf, UserError } from '../../schema/user-error.ts';
import { EXIT, printable } from './command.ts';
import { guardOutput } from './output.ts';
import { program } from './program.ts';

guardOutput();

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.pass : EXIT.usage;
  else {
    console.error(printable(`reticle: ${messageOf(error)}`));
    process.exitCode = error instanceof UserError ? EXIT.usage : EXIT.fail;
  }
}
