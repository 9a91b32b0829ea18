import xterm, { type IBuffer, type IBufferLine, type IMarker } from '@xterm/headless';

export const SCROLLBACK_LINES = 2000;
const WHOLE_SCREEN = 2;
const OTHER_SCREEN_MODE = 1049;

/** Where the top of the screen was at some moment. */
export interface Mark {
  line: number;
  /** On the line above the screen, which erasing the screen leaves alone. */
  marker: IMarker | undefined;
}

/** Cells that were never written are dropped, such as the gap before a wide character that wraps. */
const plain = (line: IBufferLine) => line.translateToString(true);

function withHighlights(line: IBufferLine): string {
  let text = '';
  let isInverse = false;
  let end = line.length;
  while (end > 0 && !line.getCell(end - 1)?.getChars()) end--;
  for (let column = 0; column < end; column++) {
    const cell = line.getCell(column);
    if (!cell?.getWidth()) continue;
    if (Boolean(cell.isInverse()) !== isInverse) {
      isInverse = !isInverse;
      text += isInverse ? '«' : '»';
    }
    text += cell.getChars() || ' ';
  }
  return (isInverse ? `${text}»` : text).replace(/ +»/g, '»');
}

function startOfLine(buffer: IBuffer, row: number): number {
  while (row > 0 && buffer.getLine(row)?.isWrapped) row--;
  return row;
}

/** A line that the terminal wrapped is one line again, and whole: the end of a secret would not be recognised as one. */
function textOf(buffer: IBuffer, from: number, read = plain): string {
  const lines: string[] = [];
  for (let index = startOfLine(buffer, from); index < buffer.length; index++) {
    const line = buffer.getLine(index);
    if (line) lines.push((line.isWrapped ? (lines.pop() ?? '') : '') + read(line));
  }
  return lines
    .map((line) => line.trimEnd())
    .join('\n')
    .trimEnd();
}

/** What a person would see of a program's output. */
export class Screen {
  readonly terminal: xterm.Terminal;
  /** Rises with each piece of output that has been drawn. */
  version = 0;

  constructor(cols: number, rows: number) {
    this.terminal = new xterm.Terminal({
      cols,
      rows,
      scrollback: SCROLLBACK_LINES,
      allowProposedApi: true,
      logLevel: 'off',
    });
  }

  get #buffer(): IBuffer {
    return this.terminal.buffer.active;
  }

  get isFullScreen(): boolean {
    return this.#buffer.type === 'alternate';
  }

  get cursor(): { row: number; column: number } {
    return { row: this.#buffer.cursorY + 1, column: this.#buffer.cursorX + 1 };
  }

  /** A program that has ended its last line may be working; one that left the cursor elsewhere is likely asking. */
  get isAtPrompt(): boolean {
    const buffer = this.#buffer;
    return this.isFullScreen || buffer.cursorX > 0 || textOf(buffer, buffer.baseY + buffer.cursorY) !== '';
  }

  /** The cursor's line, up to the cursor. */
  get prompt(): string {
    const buffer = this.#buffer;
    let index = buffer.baseY + buffer.cursorY;
    let text = buffer.getLine(index)?.translateToString(false, 0, buffer.cursorX) ?? '';
    while (index > buffer.baseY && buffer.getLine(index)?.isWrapped)
      text = (buffer.getLine(--index)?.translateToString(true) ?? '') + text;
    return text;
  }

  /** The prompt; or, where that has no words, the line above it if it asks something other than what was last answered. */
  question(answered: string): string {
    const buffer = this.#buffer;
    const { prompt } = this;
    const above = buffer.getLine(startOfLine(buffer, buffer.baseY + buffer.cursorY) - 1);
    const asked = above && !/[\p{L}\d]/u.test(prompt) ? plain(above).trim() : '';
    return /[:?]$/.test(asked) && asked !== answered.trim() ? asked : prompt;
  }

  get text(): string {
    return textOf(this.#buffer, this.#buffer.baseY);
  }

  /** As `text`, with inverse video, which marks a menu's choice, in «guillemets». */
  get highlighted(): string {
    return textOf(this.#buffer, this.#buffer.baseY, withHighlights);
  }

  get history(): string {
    return textOf(this.#buffer, 0);
  }

  write(output: string | Uint8Array, done: () => void): void {
    this.terminal.write(output, () => {
      this.version++;
      done();
    });
  }

  /** Calls back just before the screen is erased, reset, or swapped for the other one. */
  beforeErasing(look: () => void): void {
    const { parser } = this.terminal;
    // False leaves the sequence to the emulator.
    const lookIf = (isErasing: boolean) => {
      if (isErasing) look();
      return false;
    };
    // Erasing only the rest of the screen ends a redraw, in which a line that has moved stands twice.
    const isHome = () => this.#buffer.cursorX + this.#buffer.cursorY === 0;
    parser.registerCsiHandler({ final: 'J' }, ([extent]) => lookIf(extent === WHOLE_SCREEN || isHome()));
    parser.registerEscHandler({ final: 'c' }, () => lookIf(true));
    for (const final of ['h', 'l'])
      parser.registerCsiHandler({ prefix: '?', final }, (modes) => lookIf(modes.includes(OTHER_SCREEN_MODE)));
  }

  mark(): Mark {
    const { baseY, cursorY } = this.terminal.buffer.normal;
    const canMark = baseY > 0 && !this.isFullScreen;
    return { line: baseY, marker: canMark ? this.terminal.registerMarker(-cursorY - 1) : undefined };
  }

  /** What was on the screen at the mark or has been printed since, and whether some of it has scrolled out of reach. */
  since({ line, marker }: Mark): { text: string; isPartial: boolean } {
    const buffer = this.#buffer;
    if (this.isFullScreen) return { text: this.text, isPartial: false };
    const from = marker ? marker.line + 1 : Math.min(line, buffer.baseY);
    const isPartial = buffer.baseY >= SCROLLBACK_LINES && (marker?.isDisposed ?? true);
    return { text: textOf(buffer, from), isPartial };
  }
}

export function lastLines(text: string, count: number, chars = 600): string {
  const tail = text.split('\n').filter(Boolean).slice(-count).join('\n');
  // Whole words only: the end of a secret would not be recognised as one.
  return tail.length > chars ? `…${tail.slice(-chars).replace(/^\S*/, '')}` : tail;
}
