const LINE_FEED = 0x0a;

/** The finished lines of a stream, each with its line feed. From Node 24, `readline` also splits at U+2028, which JSON may hold. */
export async function* linesOf(stream: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const pieces: Buffer[] = [];
  for await (let chunk of stream) {
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED)) {
      yield Buffer.concat([...pieces.splice(0), chunk.subarray(0, end + 1)]);
      chunk = chunk.subarray(end + 1);
    }
    pieces.push(chunk);
  }
}
