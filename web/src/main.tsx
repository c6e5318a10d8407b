import '@fontsource-variable/inter/wght.css';
import './styles/base.css';
import './styles/controls.css';
import './styles/pages.css';
import './styles/transport.css';
import './styles/timeline.css';
import './styles/panels.css';
import './styles/chapters.css';
import './styles/transcript.css';
import './styles/dialogs.css';
import { render } from 'preact';
import { EpisodePage } from './components/episode-page.tsx';
import { LibraryPage } from './components/library-page.tsx';

// The first click of a double click may put another button under the pointer, so the second one presses none.
addEventListener(
  'click',
  (event) => {
    if (event.detail > 1 && (event.target as Element).closest('button:not([data-repeats])'))
      event.stopPropagation();
  },
  { capture: true },
);

const episode = new URLSearchParams(location.search).get('episode');
render(episode ? <EpisodePage id={episode} /> : <LibraryPage />, document.querySelector('#app')!);
