// What becomes of a command whose output cannot be written.
import { EXIT } from './command.ts';

const loss = new AbortController();

/** Only a command with no end of its own stops at this. Any other goes on to its files and its true exit code. */
export const outputLost: AbortSignal = loss.signal;

export function guardOutput(): void {
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` may close the pipe early, and has then had all that it wants.
    if (error.code !== 'EPIPE' && !outputLost.aborted) {
      console.error(`reticle: The output could not be written: ${error.message}`);
      process.on('exit', (code) => (process.exitCode = code || EXIT.fail));
    }
    loss.abort();
  });
}
