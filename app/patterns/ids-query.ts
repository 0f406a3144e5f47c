import { anyOf, fieldTerm } from '../../lib/query/write.ts';
import { termBatches } from '../_charts/term-batches.ts';

const idTerm = (id: string) => fieldTerm('id', id);

/** Queries that together find these sessions, in order, each naming as many as fit in one. */
export const queriesForIds = (ids: string[]) =>
  termBatches(ids, idTerm).map((batch) => ({ q: anyOf(batch.map(idTerm)), count: batch.length }));

/** A query for as many of the first ids as fit in one. */
export const queryForIds = (ids: string[]) => queriesForIds(ids)[0] ?? { q: idTerm(''), count: 0 };
