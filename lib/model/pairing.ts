interface Named {
  id?: string;
  name?: string;
}

/**
 * The call that a tool's result answers. `waiting` are the calls without a result, the likeliest first.
 * An id decides. Where either side has none, the tool's name does, and then the order.
 * `earlier` is a call from further back with the result's id, since senders reuse ids.
 */
export function callAnsweredBy<Call extends Named>(result: Named, waiting: Call[], earlier?: Call): Call | undefined {
  const byId = result.id === undefined ? undefined : (waiting.find(({ id }) => id === result.id) ?? earlier);
  if (byId) return byId;
  const withoutId = waiting.filter(({ id }) => id === undefined || result.id === undefined);
  return withoutId.find(({ name }) => name === result.name) ?? withoutId[0];
}
