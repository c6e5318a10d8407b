import { AudioLines, Check, FileText, Trash2 } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Episode } from '../../../src/server/editor/schemas.ts';
import { IconButton, Question } from './controls.tsx';

/** Rows drawn at a time. An archive may have tens of thousands. */
const PAGE = 200;
const STATUSES = {
  new: 'New',
  generated: 'To review',
  started: 'Started',
  reviewed: 'Reviewed',
  damaged: 'Damaged',
};

interface RowProps {
  episode: Episode;
  onRemove: (episode: Episode) => void;
}

function EpisodeRow({ episode, onRemove }: RowProps): JSX.Element {
  const { id, name, folder, dropped, status, boundaries, checked, certainty } = episode;
  const isOpen = status === 'generated' || status === 'started';
  const facts = [
    [dropped && 'Dropped', folder].filter(Boolean).join(' in '),
    isOpen && `${checked} of ${boundaries} checked`,
    isOpen && certainty !== undefined && `${Math.round(100 * certainty)}% sure`,
  ];
  return (
    <li>
      <a href={`?episode=${id}`} title={episode.chapterFile}>
        {episode.hasAudio ? <AudioLines /> : <FileText />}
        <span class="words">
          <span class="name" dir="auto">
            {name}
          </span>{' '}
          <span class="footnote">{facts.filter(Boolean).join(' · ')}</span>
        </span>
        <span class={`badge ${status}`}>
          {status === 'reviewed' && <Check />}
          {STATUSES[status]}
        </span>
      </a>
      {dropped && status === 'new' && (
        <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => onRemove(episode)} />
      )}
    </li>
  );
}

export function EpisodeList({
  episodes,
  onRemove,
}: Pick<RowProps, 'onRemove'> & { episodes: Episode[] }): JSX.Element {
  const [shown, setShown] = useState(PAGE);
  const [doomed, setDoomed] = useState<Episode>();
  return (
    <>
      <ul class="card episodes">
        {episodes.slice(0, shown).map((episode) => (
          <EpisodeRow key={episode.id} episode={episode} onRemove={setDoomed} />
        ))}
      </ul>
      {episodes.length > shown && (
        <button type="button" class="button" onClick={() => setShown(shown + PAGE)}>
          Show more
        </button>
      )}
      {doomed && (
        <Question
          title="Remove this episode?"
          text={`This deletes ${doomed.fileName} from the inbox, with its transcript.`}
          verb="Remove"
          onAnswer={(yes) => {
            if (yes) onRemove(doomed);
            setDoomed(undefined);
          }}
        />
      )}
    </>
  );
}
