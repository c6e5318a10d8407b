// The entry point of a thread that decodes stretches of MPEG audio.
import { parentPort } from 'node:worker_threads';
import { type Decoded, mpeg, muteDecoders } from './decoders.ts';
import type { Stretch } from './stretches.ts';

muteDecoders();

parentPort!.on('message', async ({ leadIn, runs }: Stretch) => {
  const decode = await mpeg();
  await decode([leadIn]);
  const decoded: Decoded[] = [];
  for (const run of runs) decoded.push(await decode([run]));
  const buffers = decoded.flatMap(({ channelData }) => channelData.map(({ buffer }) => buffer));
  parentPort!.postMessage(decoded, buffers as ArrayBuffer[]);
});
