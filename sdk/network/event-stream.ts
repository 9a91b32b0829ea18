/** Returns the function that takes an event stream's text by chunks. Only `data` is read: a library would cost the page 1.4 KB. */
export function eventParser(onData: (data: string) => void): (chunk: string) => void {
  let unfinished = '';
  let endedInReturn = false;
  let data: string[] = [];

  function onLine(line: string): void {
    if (/^data(:|$)/.test(line)) data.push(line.replace(/^data:? ?/, ''));
    if (line !== '' || data.length === 0) return;
    onData(data.join('\n'));
    data = [];
  }

  return (chunk) => {
    const lines = (endedInReturn ? chunk.replace(/^\n/, '') : chunk).split(/\r\n?|\n/);
    endedInReturn = chunk.endsWith('\r');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    lines.forEach(onLine);
  };
}
