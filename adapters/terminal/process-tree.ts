// What Linux tells of a program and its children. Elsewhere there is no `/proc`, and it tells nothing.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { WORK_HORIZON_MS } from '../../schema/constants.ts';

/** `timer`: asleep, and due to wake by itself. `reading`: blocked on its standard input. `waiting`: for anything else. */
export type Activity = 'running' | 'timer' | 'reading' | 'waiting';

const SYSCALLS: Record<string, { read: number; sleeps: number[]; timeoutAt: Record<number, number> }> = {
  x64: { read: 0, sleeps: [35, 230], timeoutAt: { 7: 2, 232: 3, 281: 3 } },
  arm64: { read: 63, sleeps: [101, 115], timeoutAt: { 22: 3 } },
};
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

function sleepOf(pid: string): Activity {
  const calls = SYSCALLS[process.arch];
  const [name = '', ...args] = readProc(`${pid}/syscall`).trim().split(' ');
  if (name === 'running') return 'running';
  if (!calls || !name) return 'waiting';
  if (Number(name) === calls.read && args[0] === '0x0') return 'reading';
  const timeout = args[calls.timeoutAt[Number(name)] ?? -1];
  const timeoutMs = timeout ? Number(BigInt.asIntN(32, BigInt(timeout))) : -1;
  return calls.sleeps.includes(Number(name)) || (timeoutMs >= 0 && timeoutMs <= WORK_HORIZON_MS) ? 'timer' : 'waiting';
}

function activitiesOf(pid: string): Activity[] {
  const threads = listProc(`${pid}/task`).map((thread) => `${pid}/task/${thread}`);
  // One that has just ended is about to wake its parent.
  if (threads.length === 0 || threads.some(isBusy)) return ['running'];
  const children = threads.flatMap((thread) => readProc(`${thread}/children`).split(' ').filter(Boolean));
  return [sleepOf(pid), ...children.flatMap(activitiesOf)];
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
  const linksOf = (pid: number) =>
    listProc(`${pid}/fd`).map((fd) => orElse(() => readlinkSync(`/proc/${pid}/fd/${fd}`), ''));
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
