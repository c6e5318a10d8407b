// Asks a server for /health until told to stop, then sends back each answer's delay in milliseconds.
// It is a process of its own, so that the work of sending uploads doesn't count as the server's.
import { setTimeout as sleep } from 'node:timers/promises';

const ask = async (): Promise<unknown> => (await fetch(`${process.argv[2]}/health`)).json();
let watching = true;
process.once('message', () => {
  watching = false;
});

await ask();
process.send!('ready');
const delays: number[] = [];
while (watching) {
  const start = performance.now();
  await ask();
  delays.push(performance.now() - start);
  await sleep(20);
}
process.send!(delays);
