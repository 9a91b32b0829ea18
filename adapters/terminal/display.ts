// Shows a person the program's screen, with a status line under it. The program's own escape codes never reach them.
import type { WriteStream } from 'node:tty';
import type { IBufferCell, IBufferLine } from '@xterm/headless';
import type { Screen } from './screen.ts';

const CSI = '\x1b[';
const FRAME_MS = 16;

function colorOf(base: 38 | 48, isRgb: boolean, isPalette: boolean, color: number): string | false {
  if (isRgb) return `${base};2;${color >> 16};${(color >> 8) & 255};${color & 255}`;
  return isPalette && `${base};5;${color}`;
}

const styleOf = (cell: IBufferCell) =>
  [
    '0',
    cell.isBold() && '1',
    cell.isDim() && '2',
    cell.isItalic() && '3',
    cell.isUnderline() && '4',
    cell.isInverse() && '7',
    cell.isInvisible() && '8',
    colorOf(38, cell.isFgRGB(), cell.isFgPalette(), cell.getFgColor()),
    colorOf(48, cell.isBgRGB(), cell.isBgPalette(), cell.getBgColor()),
  ]
    .filter(Boolean)
    .join(';');

function paint(line: IBufferLine | undefined, columns: number): string {
  let text = '';
  let lastStyle = '';
  for (let column = 0; column < columns; column++) {
    const cell = line?.getCell(column);
    if (!cell?.getWidth()) continue;
    const style = styleOf(cell);
    if (style !== lastStyle) text += `${CSI}${style}m`;
    lastStyle = style;
    text += cell.getChars() || ' ';
  }
  return text;
}

export class Display {
  #painted: string[] = [];
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(
    private readonly output: WriteStream,
    private readonly screen: Screen,
    private readonly status: () => string,
  ) {
    output.write(`${CSI}?1049h`);
    output.on('resize', () => {
      this.#painted = [];
      this.refresh();
    });
    this.refresh();
  }

  refresh(): void {
    if (!this.#isClosed) this.#timer ??= setTimeout(() => this.#draw(), FRAME_MS);
  }

  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    clearTimeout(this.#timer);
    this.output.write(`${CSI}?1l${CSI}0m${CSI}?1049l`);
  }

  #draw(): void {
    this.#timer = undefined;
    const { buffer, rows, cols, modes } = this.screen.terminal;
    const status = ` ${this.status().replace(/[^ -~·]/g, '?')}`.padEnd(cols).slice(0, cols);
    const lines = [
      ...Array.from({ length: rows }, (_, row) => paint(buffer.active.getLine(buffer.active.baseY + row), cols)),
      `${CSI}0;7m${status}`,
    ];
    const changes = lines.map((line, row) => (line === this.#painted[row] ? '' : `${CSI}${row + 1};1H${line}`));
    this.#painted = lines;
    const { row, column } = this.screen.cursor;
    const arrows = `${CSI}?1${modes.applicationCursorKeysMode ? 'h' : 'l'}`;
    this.output.write(`${changes.join('')}${CSI}0m${arrows}${CSI}${row};${column}H`);
  }
}
