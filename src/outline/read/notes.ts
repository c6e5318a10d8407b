// Finds the outline among the title, the prose, the links and the credits of show notes.
import type { OutlineItem } from '../../core/outline.ts';
import { parseDuration } from './duration.ts';
import type { Line } from './line.ts';

/** What stands above an outline. */
const TOPICS =
  /^(?:(?:the |our |main |key |episode |show |today['’]s |this week['’]s )?(?:topics?|outline|agenda|chapters|contents|segments|running order|rundown|timestamps|themen|kapitel|ablauf|temas|sommaire)(?: covered| discussed)?|(?:in this episode,? )?(?:what )?we (?:discuss|cover|talk about)|in this episode|slug|title)[:：]?$/i;
/** What stands above other lists. */
const EXTRAS =
  /^(?:(?:show |episode |related |useful |other |our )?(?:links|resources|references|sources|credits|hosts?|guests?|sponsors|socials?|contact|quellen)(?: (?:and|&) \w+| mentioned.*| from .*)?|(?:follow|support|find|contact) (?:us|me|the show).*|subscribe|featuring|(?:\w+ )?mentioned.*|further reading)[:：]?$/i;
/** What may stand above either, and is no item itself. */
const NOTES = /^(?:show ?|episode )notes[:：]?$/i;
/** Characters. A longer line is prose. */
const LONGEST_TITLE = 140;
const PLANNED = /\s(?:[([]([^()[\]]{2,16})[)\]]|[-–—|] (~?\d[^-–—|]{1,14}))$/;
const LAST_CLOCK = /(?: [-–—|]|:)? (\d{1,2}(?::\d\d){1,2})$/;
const ZERO_CLOCK = /^0+(?::00){1,2}$/;

/** A line, with the lines that belong to it. */
type Branch = [Line, ...Line[]];

const isLabel = ({ kind, depth, text }: Line): boolean =>
  kind === 'heading' || (kind === 'plain' && depth === 0 && text !== '');

/** Each line that `opens` a branch, with the lines after it that `continues` takes. */
function branchesOf(
  lines: Line[],
  opens: (line: Line) => boolean,
  continues: (line: Line) => boolean,
): Branch[] {
  const branches: Branch[] = [];
  let open: Branch | undefined;
  for (const line of lines) {
    if (opens(line)) {
      open = [line];
      branches.push(open);
    } else if (continues(line)) open?.push(line);
    else open = undefined;
  }
  return branches;
}

/** The lines under a label that names the topics. Without one, all but those under labels such as "Links". */
function withoutExtras(lines: Line[]): Line[] {
  const [topics, others]: [Line[], Line[]] = [[], []];
  let section: { label: Line; target?: Line[] } | undefined;
  lines.forEach((line, index) => {
    const [before, after] = [lines[index - 1], lines[index + 1]];
    // In a bare list of lines, "Guests" is an item like the rest.
    const isMarked =
      line.kind === 'heading' ||
      /[:：]$/.test(line.text) ||
      line.lead === line.text ||
      after?.kind === 'entry' ||
      !after?.text;
    if (isLabel(line) && TOPICS.test(line.text)) section = { label: line, target: topics };
    else if (isLabel(line) && after && isMarked && EXTRAS.test(line.text)) section = { label: line };
    else if (isLabel(line) && NOTES.test(line.text)) section = undefined;
    else {
      const label = section?.label;
      const ends =
        label?.kind === 'heading'
          ? line.kind === 'heading' && line.depth <= label.depth
          : line.kind === 'heading' || (isLabel(line) && before?.kind === 'entry');
      if (ends) section = undefined;
      (section ? section.target : others)?.push(line);
    }
  });
  return topics.length > 1 ? topics : [...others, ...topics];
}

const isProse = ({ text }: Line): boolean => text.length > LONGEST_TITLE || /[:：]$/.test(text);

/** The items are the headings, where several share a level; else the entries of the lists; else the lines. */
function chooseBranches(lines: Line[]): Branch[] {
  const depths = lines.filter(({ kind }) => kind === 'entry').map(({ depth }) => depth);
  const outermost = Math.min(...depths);
  const byHeading = [1, 2, 3, 4, 5, 6].map((level) =>
    branchesOf(
      lines,
      ({ kind, depth }) => kind === 'heading' && depth === level,
      ({ kind, depth }) => kind !== 'heading' || depth > level,
    ),
  );
  const byEntry = branchesOf(
    lines,
    ({ kind, depth }) => kind === 'entry' && depth < outermost + 2,
    (line) => !isLabel(line),
  );
  const short = branchesOf(
    lines,
    (line) => isLabel(line) && line.kind === 'plain' && line.text.length <= LONGEST_TITLE,
    ({ kind }) => kind !== 'heading',
  );
  const byLine = short.filter(([line, under]) => !isProse(line) || (under && !isLabel(under)));
  const isSentence = ([{ text }]: Branch): boolean => /[.!。]$/.test(text);
  const titles = byLine.filter((branch) => !isSentence(branch));

  const headings = byHeading.find(({ length }) => length > 2);
  if (headings) return headings;
  const headsOfLists = titles.filter(([, under]) => under?.kind === 'entry');
  const hasSubPoints =
    headsOfLists.length > 0 && titles.length > 2 && (headsOfLists.length > 1 || outermost > 0);
  if (byEntry.length > 1 && !hasSubPoints) return byEntry;
  return byHeading.find(({ length }) => length > 1) ?? (byLine.length > 0 ? byLine : byEntry);
}

/** A line may go on to describe its item: after a title in bold, or at a length that no title has. */
function splitTitle({ text, lead }: Line): [title: string, rest: string] {
  const afterLead = lead && text.startsWith(lead) ? text.slice(lead.length) : '';
  if (afterLead && (/[:.]$/.test(lead!) || /^\s*[:–—-]/.test(afterLead)))
    return [lead!.replace(/[:.]$/, ''), afterLead.replace(/^[\s:–—-]+/, '')];
  const [, title, rest] =
    (text.length > LONGEST_TITLE / 1.5 && /^(.{3,80}?)(?::| [–—-]) (.*)$/.exec(text)) || [];
  return title ? [title, rest!] : [text.replace(/[:：]$/, ''), ''];
}

function toItem([line, ...under]: Branch, timing: RegExp): OutlineItem {
  const [match, bracketed, dashed] = timing.exec(line.text) ?? [];
  const planned = bracketed ?? dashed ?? '';
  // A bare number is a year or a part, and "(1990s)" a decade.
  const seconds = /^[\d.,]*$|^\d*0s$/.test(planned) ? undefined : parseDuration(planned);
  const duration = ZERO_CLOCK.test(planned) ? 0 : seconds;
  const [title, rest] = splitTitle(
    duration !== undefined ? { ...line, text: line.text.slice(0, -match!.length) } : line,
  );
  const description = [rest, ...under.map(({ text }) => text)].filter(Boolean).join('. ');
  return { title, description, url: [line, ...under].find(({ url }) => url)?.url, duration };
}

export function readNotes(lines: Line[]): OutlineItem[] {
  const branches = chooseBranches(withoutExtras(lines));
  // Titles may end like times, as "John 3:16" does, but no verse is 0:00.
  const endInClocks = ZERO_CLOCK.test(LAST_CLOCK.exec(branches[0]?.[0].text ?? '')?.[1] ?? '');
  const items = branches.map((branch) => toItem(branch, endInClocks ? LAST_CLOCK : PLANNED));
  // Times that only rise are starts from some edit of the episode, and say little of this one.
  const areStarts =
    (items.length > 3 || items[0]?.duration === 0) &&
    items.slice(2).every(({ duration = 0 }, index) => duration > (items[index + 1]!.duration ?? 0));
  return areStarts ? items.map((item) => ({ ...item, duration: undefined })) : items;
}
