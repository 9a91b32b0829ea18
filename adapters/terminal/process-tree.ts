// What Linux tells of a program and its children. Elsewhere there is no `/proc`, and it tells nothing.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { WORK_HORIZON_MS } from '../../schema/constants.ts';
import { any, type Truth } from '../../schema/matching.ts';

/** `timer`: asleep, and due to wake by itself. `reading`: blocked on the terminal. `waiting`: for anything else. */
export type Activity = 'running' | 'timer' | 'reading' | 'waiting';

interface Syscalls {
  read: number;
  sleeps: number[];
  epolls: number[];
  /** `select` and `poll`, whose descriptors `/proc` does not list. */
  selects: number[];
  timeoutAt: Record<number, number>;
}

const SYSCALLS: Record<string, Syscalls> = {
  x64: {
    read: 0,
    sleeps: [35, 230],
    epolls: [232, 281, 441],
    selects: [7, 23, 270, 271],
    timeoutAt: { 7: 2, 232: 3, 281: 3 },
  },
  arm64: { read: 63, sleeps: [101, 115], epolls: [22, 441], selects: [72, 73], timeoutAt: { 22: 3 } },
};
const CALLS = SYSCALLS[process.arch];
const EPOLLIN = 1;
const BY_WEIGHT: Activity[] = ['running', 'timer', 'reading', 'waiting'];

/** A process can end between any two reads. */
function orElse<T>(read: () => T, fallback: T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}

const readProc = (path: string) => orElse(() => readFileSync(`/proc/${path}`, 'latin1'), '');
const listProc = (path: string) => orElse(() => readdirSync(`/proc/${path}`), []);

function statOf(path: string) {
  const stat = readProc(`${path}/stat`);
  const [state, _parent, group, session, _terminal, foreground] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return { state, session: Number(session), isForeground: group === foreground };
}

/** One that is paused has yet to answer, unless a shell has put it aside. */
function isBusy(thread: string): boolean {
  const { state, isForeground } = statOf(thread);
  return state === 'R' || state === 'D' || (state === 'T' && isForeground);
}

const linkOf = (path: string, fd: number | string) => orElse(() => readlinkSync(`/proc/${path}/fd/${fd}`), '');
const isTerminal = (path: string, fd: number) => /^\/dev\/(pts\/|tty$)/.test(linkOf(path, fd));
const threadsOf = (pid: string) => listProc(`${pid}/task`).map((thread) => `${pid}/task/${thread}`);
const childrenOf = (thread: string) => readProc(`${thread}/children`).split(' ').filter(Boolean);

/** The system call that a thread is blocked in. `call` is NaN where that cannot be told. */
function callOf(path: string) {
  const [name = '', ...args] = readProc(`${path}/syscall`).trim().split(' ');
  return { isRunning: name === 'running', call: Number.parseInt(name), fd: Number(args[0]), args };
}

function sleepOf(pid: string): Activity {
  const { isRunning, call, fd, args } = callOf(pid);
  if (isRunning) return 'running';
  if (!CALLS) return 'waiting';
  if (call === CALLS.read && isTerminal(pid, fd)) return 'reading';
  const timeout = args[CALLS.timeoutAt[call] ?? -1];
  const timeoutMs = timeout ? Number(BigInt.asIntN(32, BigInt(timeout))) : -1;
  return CALLS.sleeps.includes(call) || (timeoutMs >= 0 && timeoutMs <= WORK_HORIZON_MS) ? 'timer' : 'waiting';
}

function activitiesOf(pid: string): Activity[] {
  const threads = threadsOf(pid);
  // One that has just ended is about to wake its parent.
  if (threads.length === 0 || threads.some(isBusy)) return ['running'];
  return [sleepOf(pid), ...threads.flatMap(childrenOf).flatMap(activitiesOf)];
}

function threadWatchesInput(thread: string): Truth {
  const { call, fd } = callOf(thread);
  if (!CALLS || Number.isNaN(call) || CALLS.selects.includes(call)) return undefined;
  if (call === CALLS.read) return isTerminal(thread, fd);
  if (!CALLS.epolls.includes(call)) return false;
  return [...readProc(`${thread}/fdinfo/${fd}`).matchAll(/^tfd:\s*(\d+) events:\s*(\w+)/gm)].some(
    ([, watched, events = '']) => Number.parseInt(events, 16) & EPOLLIN && isTerminal(thread, Number(watched)),
  );
}

/** Whether a process or one of its descendants waits for the terminal's input, if that can be told. */
export function watchesInput(pid: number | string): Truth {
  const threads = threadsOf(String(pid));
  if (threads.length === 0) return undefined;
  return any([...threads.map(threadWatchesInput), ...threads.flatMap(childrenOf).map(watchesInput)]);
}

/** The busiest state of a process and its descendants. */
export function activityOf(pid: number): Activity | undefined {
  if (process.platform !== 'linux') return undefined;
  if (statOf(String(pid)).state === 'Z') return 'running';
  const activities = activitiesOf(String(pid));
  return BY_WEIGHT.find((activity) => activities.includes(activity));
}

const CONNECTED_STATES = ['01', '02'];

/** Whether one of these processes has a TCP connection that is open or opening, on which it may await an answer. */
export function hasConnection(pids: number[]): boolean {
  const linksOf = (pid: number) => listProc(`${pid}/fd`).map((fd) => linkOf(String(pid), fd));
  const held = new Set(pids.flatMap(linksOf));
  return (readProc('net/tcp') + readProc('net/tcp6')).split('\n').some((row) => {
    const fields = row.trim().split(/\s+/);
    return CONNECTED_STATES.includes(fields[3] ?? '') && held.has(`socket:[${fields[9]}]`);
  });
}

/** The live processes of a terminal's session, and those that left it but carry its mark in their environment. */
export const offspringOf = (leader: number, mark: string): number[] =>
  listProc('')
    .filter((pid) => {
      const { state, session } = /^\d+$/.test(pid) ? statOf(pid) : { state: 'Z', session: 0 };
      return state !== 'Z' && (session === leader || readProc(`${pid}/environ`).includes(mark));
    })
    .map(Number);
