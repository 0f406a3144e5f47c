/* Turn records for tests of the store. */

export const plain = (id, fields = {}) => ({
  session_id: id,
  agent: 'planner',
  turn: 1,
  input: `Task ${id}`,
  response: `secret${id}`,
  model_call: { model: 'gpt-4o', tokens_in: 10, duration_ms: 100 },
  ...fields,
});
export const crowd = (count, fields = () => ({})) => Array.from({ length: count }, (_, i) => plain(`n${i}`, fields(i)));
