import { Parser } from 'htmlparser2';
import { unreadable } from '../core/chapter-list.ts';

/** The parser slows down with depth. No real document comes near this. */
const MAX_DEPTH = 500;

export interface XmlElement {
  /** In lower case, without its prefix. */
  name: string;
  namespace?: string;
  /** Their names are in lower case. */
  attributes: Record<string, string>;
}

/** Every element of an XML document, in order. */
export function xmlElements(text: string, name: string): XmlElement[] {
  const elements: XmlElement[] = [];
  const ancestors: Record<string, string>[] = [];
  const parser = new Parser(
    {
      onopentag(tag, attributes) {
        if (ancestors.push(attributes) > MAX_DEPTH) throw unreadable(name, 'its tags are never closed');
        const [local, prefix] = tag.split(':').reverse();
        const declaration = prefix ? `xmlns:${prefix}` : 'xmlns';
        const namespace = ancestors.findLast((ancestor) => declaration in ancestor)?.[declaration];
        elements.push({ name: local!, namespace, attributes });
      },
      onclosetag: () => ancestors.pop(),
    },
    { xmlMode: true, lowerCaseTags: true, lowerCaseAttributeNames: true },
  );
  parser.write(text);
  if (ancestors.length > 0) throw unreadable(name, 'the XML is cut short');
  return elements;
}
