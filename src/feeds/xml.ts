import { DomUtils, type parseDocument } from 'htmlparser2';

type XmlNode = ReturnType<typeof parseDocument>['children'][number];
export type XmlElement = Extract<XmlNode, { attribs: unknown }>;

/** Each vocabulary's usual prefix, and its URIs with the current one first. */
export const NAMESPACES = {
  podcast: [
    'https://podcastindex.org/namespace/1.0',
    'https://github.com/Podcastindex-org/podcast-namespace/blob/main/docs/1.0.md',
  ],
  psc: ['http://podlove.org/simple-chapters'],
  itunes: ['http://www.itunes.com/dtds/podcast-1.0.dtd'],
  content: ['http://purl.org/rss/1.0/modules/content/'],
  dc: ['http://purl.org/dc/elements/1.1/'],
  media: ['http://search.yahoo.com/mrss/'],
  atom: ['http://www.w3.org/2005/Atom'],
} as const;

type Vocabulary = keyof typeof NAMESPACES;

const DECLARED_ENCODING = /^(\s*<\?xml[^>]*?encoding\s*=\s*["'])([^"']*)/;

/** A document with a declaration that is true of it once it is written as UTF-8. */
export function declareUtf8(text: string): string {
  return text.replace(DECLARED_ENCODING, (whole, start, label) =>
    /^utf-8$/i.test(label) ? whole : `${start}UTF-8`,
  );
}

/** The URI that `prefix` stands for at `element`. */
export function namespaceAt(element: XmlElement, prefix: string): string | undefined {
  const { attribs, parent } = element;
  const own = attribs[prefix ? `xmlns:${prefix}` : 'xmlns'];
  return own ?? (parent && 'attribs' in parent ? namespaceAt(parent, prefix) : undefined);
}

/** Feeds vary the scheme, the case and the last slash. */
export function isNamespace(uri: string, vocabulary: Vocabulary): boolean {
  const loosely = (text: string): string => text.toLowerCase().replace(/^https?:|\/$/g, '');
  return NAMESPACES[vocabulary].some((known) => loosely(known) === loosely(uri));
}

/** The children of this name. A prefix in `name` stands for its vocabulary, whatever the feed calls it. */
export function childrenNamed(parent: { children: XmlNode[] }, name: string): XmlElement[] {
  const elements = parent.children.filter((node) => 'attribs' in node);
  if (!name.includes(':')) return elements.filter((element) => element.name === name);
  const [vocabulary, localName] = name.split(':') as [Vocabulary, string];
  return elements.filter((element) => {
    const [local, prefix = ''] = element.name.split(':').reverse();
    if (local !== localName) return false;
    const uri = namespaceAt(element, prefix);
    return uri === undefined ? prefix === vocabulary : isNamespace(uri, vocabulary);
  });
}

export function textOf(parent: XmlElement, name: string): string {
  const [element] = childrenNamed(parent, name);
  return element ? DomUtils.textContent(element).trim() : '';
}
