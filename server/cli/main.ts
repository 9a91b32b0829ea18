#!/usr/bin/env node
import { CommanderError } from 'commander';
import { messageOf, UserError } from '../../schema/user-error.ts';
import { EXIT, printable } from './command.ts';
import { guardOutput } from './output.ts';
import { program } from './program.ts';

guardOutput();

// SQL that starts with a comment looks like an option, but no option has a second line.
const args = process.argv
  .slice(2)
  .map((arg, _, [name]) => (name === 'query' && /^--.*[\r\n]/.test(arg) ? ` ${arg}` : arg));

try {
  await program.parseAsync(args, { from: 'user' });
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.pass : EXIT.usage;
  else {
    console.error(printable(`reticle: ${messageOf(error)}`));
    process.exitCode = error instanceof UserError ? EXIT.usage : EXIT.fail;
  }
}
