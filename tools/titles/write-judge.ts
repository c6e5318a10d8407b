import { writeFileAtomic } from '../../src/files/atomic.ts';
import { JUDGE_FORMAT } from '../../src/titles/judge.ts';
import { crossValidate, fitJudge } from './fit-judge.ts';
import type { GradedChapter } from './grades.ts';

/** Fits a judge and writes its file. To `validate` takes five times as long. */
export async function writeJudge(
  path: string,
  chapters: readonly GradedChapter[],
  validate = false,
): Promise<void> {
  const rows = chapters.flatMap(({ drafts }) => drafts);
  await writeFileAtomic(path, JSON.stringify({ format: JUDGE_FORMAT, ...fitJudge(rows) }));
  console.error(`Wrote ${path}, from ${rows.length} drafts of ${chapters.length} chapters.`);
  if (!validate) return;
  const grades = crossValidate(chapters);
  const share = (wanted: string): string =>
    `${((100 * grades.filter((grade) => grade === wanted).length) / grades.length).toFixed(1)}%`;
  console.error(
    `On shows that it didn't learn from, it chooses ${share('P')} publishable, ${share('F')} false.`,
  );
}
