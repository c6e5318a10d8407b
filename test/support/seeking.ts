import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { formatClock } from '../../src/core/time.ts';
import { startSegue } from './server.ts';

const MARKS = [47.3, 12.6, 25.1];
const BEEP_SECONDS = 0.5;

/** A VBR MP3 with no index: 20 s of hum, which takes few bits, then 40 s of noise, with a beep at each mark. */
function writeBeeps(folder: string): string {
  const beeping = MARKS.map((mark) => `between(t,${mark},${mark + BEEP_SECONDS})`).join('+');
  const sound = `if(${beeping},0.9*sin(2000*PI*t),if(lt(t,20),0.1*sin(800*PI*t),0.4*random(0)-0.2))`;
  const media = join(folder, 'beeps.mp3');
  const source = ['-f', 'lavfi', '-i', `aevalsrc='${sound}':d=60`];
  execFileSync('ffmpeg', ['-v', 'error', '-y', ...source, '-q:a', '2', '-write_xing', '0', media]);
  const chapters = [0, ...MARKS].map((startTime) => ({ startTime, title: 'Beep' }));
  writeFileSync(join(folder, 'beeps.chapters.json'), JSON.stringify({ version: '1.2.0', chapters }));
  return media;
}

/** Runs on the page's audio thread. It counts the seconds heard before a beep, and the seconds of the beep. */
const METER = `registerProcessor('meter', class extends AudioWorkletProcessor {
  before = 0;
  beep = 0;
  after = 0;
  process([[samples = []]]) {
    const level = Math.hypot(...samples) / Math.sqrt(128);
    if (level > 0.3) this.beep += 128 / sampleRate;
    else if (level > 0.01) this[this.beep ? 'after' : 'before'] += 128 / sampleRate;
    // A busy machine breaks the beep up with silences, whose edges are not yet its end.
    if (this.before < 5 && this.after < 0.2) return true;
    this.port.postMessage({ before: this.before, beep: this.beep });
    return false;
  }
})`;

const TAP = `(async () => {
  const context = new AudioContext();
  await context.audioWorklet.addModule(URL.createObjectURL(new Blob([${JSON.stringify(METER)}], { type: 'text/javascript' })));
  const meter = new AudioWorkletNode(context, 'meter');
  context.createMediaElementSource(document.querySelector('audio')).connect(meter).connect(context.destination);
  window.heard = new Promise((resolve) => { meter.port.onmessage = ({ data }) => resolve(data); });
})()`;

/** Plays from each mark in the editor, and returns by how many seconds the sound that came out was off. */
export async function seekingErrors(browser: Browser, folder: string): Promise<number[]> {
  const server = await startSegue(['review', writeBeeps(folder), '--speech-model', 'tiny']);
  const page = await browser.newPage({ bypassCSP: true });
  try {
    const errors: number[] = [];
    for (const mark of MARKS) {
      await page.goto(server.address);
      await page.getByRole('heading', { name: 'Chapters 4' }).click({ timeout: 300_000 });
      await page.evaluate(TAP);
      await page.getByRole('button', { name: `Play from ${formatClock(mark)}` }).click();
      const { before, beep } = await page.evaluate<{ before: number; beep: number }>('window.heard');
      // An early start is heard as sound before the beep, and a late one as a shorter beep.
      errors.push(Math.max(before, BEEP_SECONDS - beep));
    }
    return errors;
  } finally {
    await page.close();
    await server.stop();
  }
}
