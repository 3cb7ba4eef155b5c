// Electron loads this before the app. Each message between main and a worker is shown to the test, and goes on
// only when the test lets it. The test can also move main's clock. `tap.ts` is the other end.
const { connect } = require('node:net');
const { createInterface } = require('node:readline');
const { utilityProcess } = require('electron');

const line = connect(process.env.TAP_SOCKET);
const tell = (news) => line.write(`${JSON.stringify(news)}\n`);
const held = new Map();
let serial = 0;

const { fork } = utilityProcess;
utilityProcess.fork = (entry, args, options) => {
  const child = fork(entry, args, options);
  const [emit, post] = [child.emit.bind(child), child.postMessage.bind(child)];
  const worker = ++serial;
  let hasEnded = false;

  function hold(from, message, deliver) {
    held.set(++serial, () => hasEnded || deliver());
    tell({ is: 'message', worker, pid: child.pid, ticket: serial, from, message });
    return true;
  }
  child.postMessage = (message) => hold('main', message, () => post(message));
  child.emit = (event, ...values) => {
    if (event === 'message') return hold('worker', values[0], () => emit(event, ...values));
    if (event === 'exit') {
      hasEnded = true;
      tell({ is: 'end', worker });
    }
    return emit(event, ...values);
  };
  tell({ is: 'start', worker, job: options.env.LOOPX_WORKER });
  return child;
};

const real = { now: Date.now, setTimeout, clearTimeout };
const timers = new Map();
let ahead = Number(process.env.TAP_AHEAD);

Date.now = () => real.now() + ahead;
globalThis.setTimeout = (action, delay = 0, ...values) => {
  const fire = () => {
    clearTimeout(timer);
    action(...values);
  };
  const timer = real.setTimeout(fire, delay);
  timers.set(timer, { fire, dueAt: Date.now() + delay });
  return timer;
};
globalThis.clearTimeout = (timer) => {
  timers.delete(timer);
  real.clearTimeout(timer);
};

// Not only as the clock moves: a timer that was set for that very time may be due a moment later.
setInterval(() => {
  for (const { fire, dueAt } of timers.values()) if (dueAt <= Date.now()) fire();
}, 50).unref();

createInterface(line).on('line', (text) => {
  const order = JSON.parse(text);
  if (order.is === 'pass') {
    held.get(order.ticket)();
    held.delete(order.ticket);
  } else {
    ahead = order.ahead;
  }
});
