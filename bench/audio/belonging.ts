// How well a few recognised excerpts tell a story's own loosely timed transcript from other stories'.
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { SpeechActivity } from '../../src/audio/activity.ts';
import { listenTo } from '../../src/audio/listen-to.ts';
import type { Transcript } from '../../src/core/transcript.ts';
import { Runtime } from '../../src/nn/runtime.ts';
import { Recogniser } from '../../src/speech/recogniser.ts';
import { chooseExcerpts, judgeExcerpts, type Verdict } from '../../src/transcripts/belonging.ts';
import type { Row } from '../support/table.ts';
import { gaplessCues } from './timelines.ts';

async function paragraphsOf(stem: string): Promise<Transcript> {
  const rows: [string, number, number][] = JSON.parse(await readFile(`${stem}.words.json`, 'utf8')).words;
  const sentences = gaplessCues(
    rows.map(([text, start, end]) => ({ text, start, end })),
    70,
    Math.floor,
  );
  return { sentences, duration: sentences.at(-1)!.end, language: 'en' };
}

/** `folder` holds `<story>.opus` and `<story>.words.json`. `count` recordings meet every transcript. */
export async function belongingRows(folder: string, count: number, threads?: number): Promise<Row[]> {
  const names = (await readdir(folder)).filter((name) => name.endsWith('.opus')).sort();
  const stems = names.map((name) => join(folder, name.slice(0, -5)));
  const texts = await Promise.all(stems.map(paragraphsOf));
  const recogniser = await Recogniser.load(new Runtime({ threads }));
  const verdicts = { 'Its own': [] as Verdict[], "Another story's": [] as Verdict[] };
  for (let own = 0; own < stems.length; own += Math.ceil(stems.length / count)) {
    const path = `${stems[own]}.opus`;
    let spans: SpeechActivity['spans'] = [];
    for await (const heard of listenTo(path, {})) spans = heard.spans;
    const excerpts = chooseExcerpts(texts[own]!, spans);
    const heard = await recogniser.transcribe(path, { excerpts });
    for (const [index, text] of texts.entries())
      verdicts[index === own ? 'Its own' : "Another story's"].push(judgeExcerpts(text, excerpts, heard));
  }
  await recogniser.dispose();
  return Object.entries(verdicts).map(([Transcript, all]) => ({
    Transcript,
    'Taken as it is': `${all.filter((verdict) => verdict === 'own').length} of ${all.length}`,
    Refused: `${all.filter((verdict) => verdict === 'foreign').length} of ${all.length}`,
  }));
}
