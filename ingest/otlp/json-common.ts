import { invalid, messageOf, TurnreelError } from '../../lib/errors.ts';
import { MAX_NESTING, parseJson } from '../../lib/json/parse.ts';
import { asObject, isObject, type Json, type JsonObject } from '../../lib/json/values.ts';
import type { Attributes, Scope } from '../../lib/model/events.ts';
import { excerpt } from '../../lib/text.ts';
import type { Arrival, Batch } from '../batch.ts';
import { decodeText } from '../decoder.ts';
import { field, objectField, readAttributes, textField, wrongShape } from './json-fields.ts';
import { collect } from './spans.ts';

/** OTLP/JSON spends four levels on each level of an attribute. */
export const MAX_OTLP_NESTING = MAX_NESTING * 4 + 20;

export function parseOtlpJson(body: Uint8Array): Json {
  try {
    return body.length === 0 ? {} : parseJson(decodeText(body), MAX_OTLP_NESTING);
  } catch (error) {
    if (error instanceof TurnreelError) throw error;
    throw invalid(
      `The body is not JSON: ${excerpt(messageOf(error), 120)}. Check that it is whole, and that Content-Type matches it.`,
    );
  }
}

function readResource(owner: JsonObject): Attributes {
  const resource = objectField(owner, 'resource') ?? {};
  // Names with dots are attributes, put straight on the resource.
  const isFlat = resource.attributes === undefined && Object.keys(resource).some((key) => key.includes('.'));
  return readAttributes(isFlat ? resource : resource.attributes, 1, 'resource.attributes');
}

function readScope(group: JsonObject): Scope {
  const scope = objectField(group, 'scope') ?? objectField(group, 'instrumentationLibrary') ?? {};
  const attributes = readAttributes(scope.attributes, 1, 'scope.attributes');
  return {
    name: textField(scope, 'name') ?? '',
    version: textField(scope, 'version'),
    schemaUrl: textField(group, 'schemaUrl'),
    attributes: Object.keys(attributes).length > 0 ? attributes : undefined,
  };
}

/** Reads now, and gives the result or throws the fault at each call, so that a fault rejects only the records under it. */
function deferringFault<T>(read: () => T): () => T {
  try {
    const value = read();
    return () => value;
  } catch (error) {
    return () => {
      throw error;
    };
  }
}

export interface Layout {
  resources: readonly string[];
  scopes: readonly string[];
  records: string;
  /** What a rejection calls a record. */
  noun: string;
}

/** Reads a request, or an array of them. */
export function readJsonRecords(
  document: Json,
  layout: Layout,
  read: (record: JsonObject, resource: Attributes, scope: Scope) => Arrival,
): Batch {
  const batch: Batch = { arrivals: [], rejected: [] };
  const children = (parent: Json, names: readonly string[]) =>
    names.flatMap((name) => {
      const list = isObject(parent) ? (field(parent, name) ?? []) : undefined;
      if (Array.isArray(list)) return list;
      throw invalid(`The body is not OTLP JSON: it needs an object with an array under "${name}".`);
    });
  for (const request of Array.isArray(document) ? document : [document]) {
    for (const owner of children(request, layout.resources)) {
      const resource = deferringFault(() => readResource(asObject(owner) ?? {}));
      for (const group of children(owner, layout.scopes)) {
        const scope = deferringFault(() => readScope(asObject(group) ?? {}));
        for (const record of children(group, [layout.records]))
          collect(batch, layout.noun, () => {
            if (!isObject(record)) throw wrongShape(`${layout.records}[]`, record, 'an object');
            return read(record, resource(), scope());
          });
      }
    }
  }
  return batch;
}
