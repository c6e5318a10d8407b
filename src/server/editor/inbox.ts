import { existsSync } from 'node:fs';
import { readdir, rename, rm } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { basename, dirname, extname, join, resolve, sep } from 'node:path';
import { decodeAudio } from '../../audio/decode.ts';
import { readChapters } from '../../chapters/files.ts';
import { messageOf, SegueError } from '../../core/errors.ts';
import { episodeStem, findEpisodes, transcriptsBeside } from '../../files/episodes.ts';
import { withFile } from '../../files/file-error.ts';
import { makeScratchFolder, removeScratchFolder } from '../../files/scratch.ts';
import { digestAudio } from '../../media/digest.ts';
import { isMedia } from '../../pipeline/transcriber.ts';
import { readTranscript } from '../../transcripts/read.ts';
import { Turns } from '../turns.ts';
import { receiveFiles } from '../upload.ts';

export const EPISODE_PARTS = {
  file: 'Audio, video or a timed transcript.',
  transcript: 'A transcript of the audio, which spares speech recognition.',
  chapters: 'Chapters to start from, in any format.',
};

type Upload = { file: string } & Partial<Record<keyof typeof EPISODE_PARTS, string>>;

const NO_EPISODE = /^\.|\.chapters\.\w+$|^segue\.json$/i;

/** An extension under which a transcript is found beside its recording. Its content decides how it is read. */
function transcriptExtension(path: string): string {
  const extension = extname(path).toLowerCase();
  return extension === '.json' ? '.transcript.json' : /^\.(vtt|srt)$/.test(extension) ? extension : '.txt';
}

/** The extension for each file of an upload that is of use. It throws unless they make an episode that can open. */
async function sortOut({ file, transcript, chapters }: Upload): Promise<Map<string, string>> {
  const extensions = new Map<string, string>();
  if (await isMedia(file)) {
    for await (const _ of decodeAudio(file)) break;
    extensions.set(file, extname(file));
    // A text that is no transcript, such as a downloader's record, is no reason to refuse the recording.
    const usable = transcript && (await readTranscript(transcript).catch(() => undefined));
    if (usable) extensions.set(transcript, transcriptExtension(transcript));
    else if (transcript && /\.(vtt|srt)$/i.test(transcript)) await readTranscript(transcript);
  } else {
    const read = await readTranscript(file).catch((error) => {
      if (/\.(vtt|srt|json|txt)$/i.test(file)) throw error;
      throw new SegueError(
        'input',
        `${file} is no recording or transcript; drop audio, video or a timed transcript.`,
      );
    });
    if (read.untimed) throw new SegueError('input', `${file} has no times; drop it together with its audio.`);
    extensions.set(file, transcriptExtension(file));
  }
  if (chapters && (await readChapters(chapters))) extensions.set(chapters, `.chapters${extname(chapters)}`);
  return extensions;
}

/** The folder in which dropped episodes are kept, with their chapters. It is made on the first drop. */
export class Inbox {
  readonly folder: string;
  readonly #turns = new Turns();

  constructor(folder: string) {
    this.folder = resolve(folder);
  }

  holds(path: string): boolean {
    return path.startsWith(this.folder + sep);
  }

  /** Each episode's recording or transcript. Whatever was dropped is an episode, whatever its extension. */
  async episodes(): Promise<string[]> {
    const found = await findEpisodes(this.folder).catch(() => []);
    const paths = new Map(found.map(({ stem, media, transcript }) => [stem, media ?? transcript]));
    const recorded = new Set(found.flatMap(({ stem, media }) => (media ? stem : [])));
    for (const entry of await readdir(this.folder, { withFileTypes: true }).catch(() => [])) {
      const path = join(this.folder, entry.name);
      const stem = episodeStem(path);
      if (!entry.isFile() || NO_EPISODE.test(entry.name) || recorded.has(stem)) continue;
      if (!paths.get(stem) || (await isMedia(path))) paths.set(stem, path);
    }
    return [...paths.values()].filter((path) => path !== undefined);
  }

  /** Keeps an upload, and returns its stem. An episode that is here already keeps its copy and its chapters. */
  async receive(request: IncomingMessage, maxBytes: number): Promise<string> {
    const scratch = await makeScratchFolder(this.folder);
    try {
      const upload = await receiveFiles(request, EPISODE_PARTS, scratch, maxBytes);
      const extensions = await sortOut(upload).catch((error) => {
        // Messages name the user's file, not the server's copy.
        const hide = (message: string, path: string): string => message.replaceAll(dirname(path) + sep, '');
        throw new SegueError('input', Object.values(upload).reduce(hide, messageOf(error)));
      });
      return await this.#turns.run(async () => {
        const stem = await this.#stemFor(upload.file);
        for (const [path, extension] of extensions) {
          if (path === upload.transcript || !existsSync(stem + extension))
            await rename(path, stem + extension);
        }
        return stem;
      });
    } finally {
      await removeScratchFolder(scratch);
    }
  }

  /** Deletes an episode's recording and transcripts. */
  async remove(input: string): Promise<void> {
    const beside = (await transcriptsBeside(input)).map(({ path }) => path);
    for (const path of [input, ...beside]) await withFile('write', path, () => rm(path, { force: true }));
  }

  /** The stem of an earlier copy of `file`, else one that nothing here has. */
  async #stemFor(file: string): Promise<string> {
    const name = basename(episodeStem(file));
    const entries = await readdir(this.folder);
    for (let copy = 1; ; copy++) {
      const stem = copy === 1 ? name : `${name} (${copy})`;
      const taken = entries.filter((entry) => entry.toLowerCase().startsWith(`${stem.toLowerCase()}.`));
      if (taken.length === 0) return join(this.folder, stem);
      for (const path of taken.map((entry) => join(this.folder, entry))) {
        if (basename(episodeStem(path)) !== stem || extname(path) !== extname(file)) continue;
        if ((await digestAudio(path, {})) === (await digestAudio(file, {}))) return join(this.folder, stem);
      }
    }
  }
}
