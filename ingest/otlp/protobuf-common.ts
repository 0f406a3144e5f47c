import protobuf from 'protobufjs/minimal.js';
import { invalid, messageOf, TurnreelError } from '../../lib/errors.ts';
import { type Json, setKey } from '../../lib/json/values.ts';
import { MAX_VALUES, tooMany } from '../../lib/limits.ts';
import type { Attributes, Scope } from '../../lib/model/events.ts';
import { BodyTexts } from './protobuf-texts.ts';
import { bytesValue, checkDepth, doubleValue, integerValue } from './values.ts';

/* Reads OTLP's protobuf straight into events: going through generated message objects would build everything twice. */

export const VARINT = 0;
export const FIXED64 = 1;
export const DELIMITED = 2;
export const FIXED32 = 5;
export const tag = (field: number, wireType: number) => (field << 3) | wireType;
const KEY = tag(1, DELIMITED);
const VALUE = tag(2, DELIMITED);
const TEXT = tag(1, DELIMITED);

export class Wire {
  readonly reader: protobuf.Reader;
  private readonly texts: BodyTexts;
  private fieldCount = 0;

  constructor(private readonly buffer: Buffer) {
    this.reader = protobuf.Reader.create(buffer);
    this.texts = new BodyTexts(buffer);
  }

  /** Reads a length, and returns where that field ends. */
  end(): number {
    const end = this.reader.uint32() + this.reader.pos;
    if (end > this.buffer.length) throw new Error('a field runs past the end of the body');
    return end;
  }

  /** The tag of the next field of a message that stops at `end`, or 0 after its last. */
  next(end: number): number {
    const { reader } = this;
    if (reader.pos === end) return 0;
    if (reader.pos > end) throw new Error('a field runs past the end of its message');
    if (++this.fieldCount > MAX_VALUES) throw tooMany(MAX_VALUES, 'fields');
    const next = reader.uint32();
    if (next < 8) throw new Error('a field has the number 0');
    return next;
  }

  skip(next: number): void {
    this.reader.skipType(next & 7);
  }

  /** Calls `read` for each field up to `end`, and skips those for which it returns false. */
  fields(end: number, read: (tag: number) => unknown): void {
    for (let next = this.next(end); next; next = this.next(end)) if (read(next) === false) this.skip(next);
  }

  /** `key` names the attribute that the text is the value of. */
  text(key = ''): string {
    const end = this.end();
    const text = this.texts.between(this.reader.pos, end, key);
    this.reader.pos = end;
    return text;
  }

  hex(): string {
    const end = this.end();
    const digits = this.buffer.toString('hex', this.reader.pos, end);
    this.reader.pos = end;
    return digits;
  }

  nanos(): string {
    const nanos = this.buffer.readBigUInt64LE(this.reader.pos);
    this.reader.skip(8);
    return nanos.toString();
  }

  /** Reads one KeyValue into `attributes`. Most fields pass through this and `value`, so they loop without `fields`. */
  attribute(attributes: Attributes, depth = 1): void {
    let key = '';
    let value: Json = null;
    for (let end = this.end(), next = this.next(end); next; next = this.next(end)) {
      if (next === KEY) key = this.text();
      else if (next === VALUE) value = this.value(depth, key);
      else this.skip(next);
    }
    setKey(attributes, key, value);
  }

  /** Reads one AnyValue. */
  value(depth: number, key = ''): Json {
    checkDepth(depth);
    const { reader } = this;
    let value: Json = null;
    for (let end = this.end(), next = this.next(end); next; next = this.next(end)) {
      if (next === TEXT) value = this.text(key);
      else if (next === tag(2, VARINT)) value = reader.bool();
      else if (next === tag(3, VARINT)) value = this.integer();
      else if (next === tag(4, FIXED64)) value = doubleValue(reader.double());
      else if (next === tag(5, DELIMITED)) value = this.list(depth + 1);
      else if (next === tag(6, DELIMITED)) value = this.attributesIn(1, depth + 1);
      else if (next === tag(7, DELIMITED)) value = bytesValue(Buffer.from(reader.bytes()));
      else this.skip(next);
    }
    return value;
  }

  private integer(): Json {
    const long = this.reader.int64();
    return long.high === 0 ? long.low >>> 0 : integerValue(String(long));
  }

  private list(depth: number): Json[] {
    const items: Json[] = [];
    this.fields(this.end(), (next) => next === tag(1, DELIMITED) && items.push(this.value(depth)));
    return items;
  }

  /** The attributes in one field of the message that comes next. */
  attributesIn(field: number, depth = 1): Attributes {
    const attributes: Attributes = {};
    this.fields(this.end(), (next) => next === tag(field, DELIMITED) && this.attribute(attributes, depth));
    return attributes;
  }
}

/** Runs `read` on each field 2 of the next message, after `other` has seen the rest, whatever their order. */
function itemsLast(wire: Wire, other: (tag: number) => unknown, read: () => void): void {
  const end = wire.end();
  const starts: number[] = [];
  wire.fields(end, (next) => {
    if (next !== tag(2, DELIMITED)) return other(next);
    starts.push(wire.reader.pos);
    return false;
  });
  for (const start of starts) {
    wire.reader.pos = start;
    read();
  }
  wire.reader.pos = end;
}

function readScope(wire: Wire, scope: Scope): void {
  wire.fields(wire.end(), (next) => {
    if (next === tag(1, DELIMITED)) scope.name = wire.text();
    else if (next === tag(2, DELIMITED)) scope.version = wire.text() || undefined;
    else if (next === tag(3, DELIMITED)) {
      scope.attributes ??= {};
      wire.attribute(scope.attributes);
    } else return false;
  });
}

/** Walks the resources and scopes that trace and log requests share; `read` takes the span or record that comes next. */
export function eachRecord(body: Buffer, read: (wire: Wire, resource: Attributes, scope: Scope) => void): void {
  const wire = new Wire(body);
  const readResource = () => {
    let resource: Attributes = {};
    const header = (next: number) => {
      if (next !== tag(1, DELIMITED)) return false;
      resource = wire.attributesIn(1);
    };
    itemsLast(wire, header, () => {
      const scope: Scope = { name: '', version: undefined, schemaUrl: undefined, attributes: undefined };
      const scopeHeader = (next: number) => {
        if (next === tag(1, DELIMITED)) readScope(wire, scope);
        else if (next === tag(3, DELIMITED)) scope.schemaUrl = wire.text() || undefined;
        else return false;
      };
      itemsLast(wire, scopeHeader, () => read(wire, resource, scope));
    });
  };
  try {
    wire.fields(body.length, (next) => next === tag(1, DELIMITED) && readResource());
  } catch (error) {
    if (error instanceof TurnreelError) throw error;
    throw invalid(
      `The body is not OTLP protobuf: ${messageOf(error)}. Check that it is whole, and that Content-Type matches it.`,
    );
  }
}
