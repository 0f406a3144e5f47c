import { entriesOf, isContainer, scalarText } from '../../_content/json.ts';

const TEXT_KEYS = ['content', 'text', 'page_content', 'pageContent'];

interface RetrievedDocument {
  position: number;
  text: string | null;
  /** Its id, score and whatever else was sent. */
  details: object | null;
}

export function readDocuments(documents: unknown[]): RetrievedDocument[] {
  return documents.map((document, index) => {
    const position = index + 1;
    if (!isContainer(document)) return { position, text: scalarText(document), details: null };
    const fields = entriesOf(document).filter(([, value]) => value !== null);
    const text = fields.find(([key, value]) => TEXT_KEYS.includes(key) && typeof value === 'string');
    const others = fields.filter((field) => field !== text);
    return {
      position,
      text: text ? String(text[1]) : null,
      details: others.length > 0 ? Object.fromEntries(others) : null,
    };
  });
}
