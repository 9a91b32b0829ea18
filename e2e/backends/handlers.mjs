// What each server does for `/api/NAME`. A handler returns the JSON to answer with.
import { setTimeout as sleep } from 'node:timers/promises';

const order = {};
const logger = { error: console.error };
const { emit } = process;
let warmUps = 0;

export const handlers = {
  fine: () => ({ saved: true }),
  async broken() {
    await sleep(5);
    return order.customer.name;
  },
  refused() {
    throw Object.assign(new Error('That name is taken'), { statusCode: 409 });
  },
  swallowed() {
    try {
      order.lines.push('milk');
    } catch (error) {
      console.error('Could not add the line:', error);
    }
    return { saved: true };
  },
  captured() {
    try {
      order.notes.push('fragile');
    } catch (error) {
      logger.error(error);
    }
    return { saved: true };
  },
  restored() {
    // What signal-exit does once a child process has ended.
    process.emit = emit;
    void Promise.resolve().then(() => order.invoice.send());
    return { saved: true };
  },
  noisy() {
    console.error(new Error('The cache is cold; password=hunter2-hunter2'));
    return { saved: true };
  },
  async upstream() {
    await fetch(`${process.env.UPSTREAM}/rates?appid=private-value`);
  },
  late() {
    void sleep(400).then(() => order.receipt.send());
    return { saved: true };
  },
  warming() {
    if (warmUps++ === 0) throw new Error('Not ready yet');
    return { saved: true };
  },
  housekeeping() {
    setTimeout(() => console.error(new TypeError('The nightly job failed')), 1200);
    return { saved: true };
  },
};
