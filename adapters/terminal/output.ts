// All that a program prints. node-pty's own `onData` loses the end: libuv takes a hang-up after a short read for the end
// of the stream, and a terminal's reads are always short. node-pty also closes it 200 ms after the exit, read or not.
import { readSync } from 'node:fs';
import type { ReadStream } from 'node:tty';
import type { IPty } from '@lydell/node-pty';

/** What node-pty has outside Windows and does not declare, which is why its version is pinned. */
interface UnixPty extends IPty {
  fd: number;
  _socket: ReadStream;
}

const READ_BYTES = 4096;
/** Far more than a terminal holds, so that only a child which goes on printing is cut short. */
const MOST_READS = 256;

/** Returns a function that hands over, at once, what has been printed and not yet delivered. */
export function followOutput(pty: IPty, take: (output: string | Buffer) => void): () => void {
  if (process.platform === 'win32') {
    pty.onData(take);
    return () => {};
  }
  const { fd, _socket: socket } = pty as UnixPty;
  // Bytes as they are: the screen decodes them, since a character may be split between the stream and a direct read.
  socket.setEncoding('latin1');
  pty.onData((output) => take(Buffer.from(output, 'latin1')));

  function catchUp(): void {
    if (socket.destroyed) return;
    while (socket.readableLength > 0) socket.read();
    for (let reads = 0; reads < MOST_READS; reads++) {
      const bytes = readWaiting(fd);
      if (bytes.length === 0) return;
      take(bytes);
    }
  }

  const destroy = socket.destroy.bind(socket);
  socket.destroy = (error) => {
    catchUp();
    return destroy(error);
  };
  return catchUp;
}

function readWaiting(fd: number): Buffer {
  const buffer = Buffer.allocUnsafe(READ_BYTES);
  try {
    return buffer.subarray(0, readSync(fd, buffer));
  } catch {
    // Nothing is waiting, or the program's side is closed.
    return Buffer.alloc(0);
  }
}
