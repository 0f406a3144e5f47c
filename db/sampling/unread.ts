import { type Column, type SQL, sql } from 'drizzle-orm';
import { UNREAD_FIELD } from '../../lib/feedback/routine.ts';

const AFTER_UNREAD_FIELDS = `${UNREAD_FIELD.trimEnd()}!`;

/** Whether a facet's field is that of an unread rating. It is a range, which an index can serve. */
export const isUnreadFacet = (field: Column | SQL) =>
  sql`(${field} >= ${UNREAD_FIELD} and ${field} < ${AFTER_UNREAD_FIELDS})`;
