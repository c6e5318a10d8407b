// The title endpoint: a model that writes titles and summaries alone, a chapter at a time.
import { z } from 'zod';
import type { Chapter } from '../core/chapter.ts';
import type { Task } from '../core/task.ts';
import type { Transcript } from '../core/transcript.ts';
import type { Endpoint } from '../core/value-types.ts';
import type { ResultCache } from '../files/result-cache.ts';
import { Chat, Failure } from './chat.ts';
import { sampleOf, speechIn } from './excerpts.ts';
import { objectSchema, Summary, styleRules, TEXT_SCHEMAS, Title } from './words.ts';

/** Chapters in a row that may get useless replies before the rest go unasked. */
const MOST_MISSES = 3;
/** So that in any script it fits, with the hints, the 4,096 tokens that local servers often allow. */
const MOST_BYTES = 8000;

const Answer = z.object({ title: Title, summary: Summary });

interface TitleRequest {
  transcript: Transcript;
  hints?: string;
  /** The indices of the chapters to title. Default: all. */
  only?: readonly number[];
  cache: ResultCache;
}

function instructionsFor({ transcript, hints }: TitleRequest, taken: readonly string[]): string {
  return [
    'Title one chapter of a podcast. Reply with JSON alone: {"title": "...", "summary": "..."}.',
    ...(taken.length > 0 ? [`These titles are taken: ${JSON.stringify(taken.slice(-20))}.`] : []),
    ...styleRules(transcript.language, hints),
  ].join('\n');
}

function parseAnswer(reply: unknown, taken: readonly string[]): z.infer<typeof Answer> {
  const { data } = Answer.safeParse(reply);
  if (data && !taken.some((title) => title.toLowerCase() === data.title.toLowerCase())) return data;
  throw new Failure('reply', 'its title was empty, too long or a repeat');
}

/** Replaces the topics' titles with the endpoint's. Wherever it fails, the built-in title stands. */
export async function askEndpoint<Titled extends Chapter & { end: number; alternatives: string[] }>(
  endpoint: Endpoint,
  request: TitleRequest,
  builtIn: readonly Titled[],
  task: Task,
): Promise<Titled[]> {
  const chat = new Chat(endpoint, request.cache, task);
  const topics = speechIn(request.transcript, builtIn)
    .map((text, index) => ({ index, text }))
    .filter(({ index, text }) => text && !builtIn[index]!.kind && (request.only?.includes(index) ?? true));

  const chapters = [...builtIn];
  const taken: string[] = [];
  let failure: Failure | undefined;
  let misses = 0;
  for (const [done, { index, text }] of topics.entries()) {
    task.onProgress?.({ stage: 'title', done, total: topics.length, subject: endpoint.model });
    const answer = await chat.ask({
      instructions: instructionsFor(request, taken),
      material: sampleOf(text, MOST_BYTES),
      schema: objectSchema({ title: TEXT_SCHEMAS.title, summary: TEXT_SCHEMAS.summary }),
      parse: (reply) => parseAnswer(reply, taken),
    });
    if (answer instanceof Failure) {
      failure = answer;
      if (failure.kind === 'passing' || failure.kind === 'lasting' || ++misses === MOST_MISSES) break;
      continue;
    }
    misses = 0;
    const { titleConfidence: _, ...chapter } = builtIn[index]!;
    const alternatives = [chapter.title, ...chapter.alternatives].filter((other) => other !== answer.title);
    chapters[index] = { ...chapter, ...answer, alternatives } as Titled;
    taken.push(answer.title);
  }

  if (failure) {
    task.onWarning?.({
      code: 'title-endpoint',
      message: `The title endpoint at ${chat.host} failed (${failure.message}), so ${topics.length - taken.length} of ${topics.length} chapters keep their built-in titles; check its address, model name and key.`,
    });
  }
  return chapters;
}
