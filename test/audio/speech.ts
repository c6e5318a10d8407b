import type { SpeechActivity } from '../../src/audio/activity.ts';
import { listenTo } from '../../src/audio/listen-to.ts';
import type { Task } from '../../src/core/task.ts';

export async function findSpeech(path: string, task: Task = {}) {
  let activity: SpeechActivity = { duration: 0, spans: [] };
  for await (const { duration, spans } of listenTo(path, task)) activity = { duration, spans };
  return activity;
}
