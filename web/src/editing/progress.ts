import type { Job } from '../../../src/server/schemas.ts';

export const STAGES = ['listen', 'transcribe', 'embed', 'title'];

/** How far an analysis has got. A stage may make several passes, or come back, but this only goes forward. */
export interface Headway {
  /** The stages that have begun, in order. The last is the present one. */
  stages: string[];
  /** Bytes of models, which any stage may stop to fetch. */
  download?: { earlier: number; file: number; active: boolean };
}

export function advance(headway: Headway, progress: Job['progress']): Headway {
  if (!progress) return headway;
  const { stage, done } = progress;
  if (stage === 'download') {
    const { earlier = 0, file = 0 } = headway.download ?? {};
    return {
      ...headway,
      download: { earlier: done < file ? earlier + file : earlier, file: done, active: true },
    };
  }
  const download = headway.download && { ...headway.download, active: false };
  const step = STAGES.indexOf(stage) - STAGES.indexOf(headway.stages.at(-1) ?? '');
  return { stages: step > 0 ? [...headway.stages, stage] : headway.stages, download };
}
