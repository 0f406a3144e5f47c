import { anyOf, fieldTerm } from '../../lib/query/write.ts';
import { termBatches } from '../_charts/term-batches.ts';

const idTerm = (id: string) => fieldTerm('id', id);

/** Queries that together find these sessions, in order, each naming as many as fit in one. */
export const queriesForIds = (ids: string[]) =>
  termBatches(ids, idTerm).map((batch) => ({ q: anyOf(batch.map(idTerm)), count: batch.length }));
