/* What an alert tells its webhook, in a form that fits every chat service. */

export type MessageKind = 'firing' | 'recovered' | 'test';

/** Our own words, or one line of a user's. */
export type Piece = string | { quoted: string };

export interface Content {
  kind: MessageKind;
  /** The first follows the heading. */
  lines: Piece[][];
  link?: string;
}

/** One that version 0.1 left waiting has only its text, in Slack's markup. */
export type Message = { id: string } & (Content | { kind: MessageKind; text: string });
