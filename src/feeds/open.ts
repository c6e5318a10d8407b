import { dirname, join } from 'node:path';
import { SegueError } from '../core/errors.ts';
import { type ReadOptions, readText } from '../files/text.ts';
import { AddressGuard } from '../net/address-guard.ts';
import { LocalCopies } from '../net/local-copies.ts';
import { withoutPassword } from '../net/url.ts';
import { type Feed, parseFeed } from './feed.ts';

/** Hosts put 10 to 100 episodes on a page. */
const MAX_PAGES = 500;
const WEB_ADDRESS = /^https?:\/\//i;
const FILE_BESIDE = /^(?:\.\/)?\w[^/\\:?#]*$/;

export interface FeedOptions extends ReadOptions {
  /** Lets a feed file lead to private addresses. */
  allowPrivate?: boolean;
}

/** A feed that came from a public address may lead only to public addresses; `guard` knows whether it did. */
async function fetchFeed(url: string, guard: AddressGuard, options: ReadOptions): Promise<Feed> {
  const downloads = new LocalCopies(options);
  try {
    const name = withoutPassword(url);
    const text = await readText(await downloads.fetch(url, 'text', guard), options, name);
    return parseFeed(text, { name, url, publicOnly: guard.publicOnly });
  } finally {
    await downloads.dispose();
  }
}

/** Only a file may lead to a file, and only to one beside it. */
function nextPlace(place: string, { next, url }: Feed): string | undefined {
  const link = next?.attribs.href?.trim();
  if (!link) return undefined;
  if (!WEB_ADDRESS.test(place) && FILE_BESIDE.test(link)) return join(dirname(place), link);
  const address = URL.canParse(link, url) ? new URL(link, url).href : '';
  if (WEB_ADDRESS.test(address)) return address;
  const cause = `The next page of ${withoutPassword(place)} is neither on the web nor beside it`;
  throw new SegueError('input', `${cause}; give that page to \`segue feed\` by itself.`);
}

/** The pages of the feed at an address or in a file (RFC 5005). Each is fetched when it is asked for. */
export async function* feedPages(source: string, options: FeedOptions): AsyncGenerator<Feed> {
  const guard = new AddressGuard(!WEB_ADDRESS.test(source) && !options.allowPrivate);
  const seen = new Set<string>();
  let place: string | undefined = source;
  while (place && !seen.has(place)) {
    if (seen.add(place).size > MAX_PAGES) {
      const cause = `${withoutPassword(source)} has over ${MAX_PAGES} pages, the limit for a feed`;
      throw new SegueError(
        'limit',
        `${cause}; give ${withoutPassword(place)} to \`segue feed\` for the rest.`,
      );
    }
    const page: Feed = WEB_ADDRESS.test(place)
      ? await fetchFeed(place, guard, options)
      : parseFeed(await readText(place, options), { name: place, publicOnly: guard.publicOnly });
    yield page;
    // Some hosts link to a next page for ever, with nothing on it.
    place = page.items.length > 0 ? nextPlace(place, page) : undefined;
  }
}
