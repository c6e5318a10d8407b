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
  /** Its own, without that of its children. */
  text: string;
  children: XmlElement[];
}

/** Every element of an XML document, in order. */
export function xmlElements(text: string, name: string): XmlElement[] {
  const elements: XmlElement[] = [];
  const ancestors: XmlElement[] = [];
  const parser = new Parser(
    {
      onopentag(tag, attributes) {
        const [local, prefix] = tag.split(':').reverse();
        const element: XmlElement = { name: local!, attributes, text: '', children: [] };
        ancestors.at(-1)?.children.push(element);
        if (ancestors.push(element) > MAX_DEPTH) throw unreadable(name, 'its tags are never closed');
        const declaration = prefix ? `xmlns:${prefix}` : 'xmlns';
        element.namespace = ancestors.findLast((ancestor) => declaration in ancestor.attributes)?.attributes[
          declaration
        ];
        elements.push(element);
      },
      ontext(piece) {
        const element = ancestors.at(-1);
        if (element) element.text += piece;
      },
      onclosetag: () => ancestors.pop(),
    },
    { xmlMode: true, lowerCaseTags: true, lowerCaseAttributeNames: true },
  );
  parser.write(text);
  if (ancestors.length > 0) throw unreadable(name, 'the XML is cut short');
  return elements;
}
