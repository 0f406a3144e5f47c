import { type Detector, eachCall, gather, type Sighting } from './detector.ts';
import { schemaViolation } from './schema-check.ts';

const invalidCalls = eachCall(({ turn, call }): Sighting | undefined => {
  // A tool span shows the arguments as its framework passed them on, which need not be as the model wrote them.
  if ((call.args === undefined && !turn.fromRecord) || call.unasked) return undefined;
  // Text where an object belongs is broken JSON only if the call failed; otherwise the sender cut it off.
  if (typeof call.args === 'string' && call.error === undefined && !turn.fromRecord) return undefined;
  const schema = turn.tools?.find(({ name }) => name === call.name)?.parameters;
  const violation = schemaViolation(schema, call.args || {});
  if (!violation) return undefined;
  const message = `The arguments of ${call.name} break its schema: ${violation}`;
  return { subject: `${call.name} ${violation}`, rule: 'schema', message, turns: [turn] };
});

export const detectInvalidArguments: Detector = ({ turns }, resume) =>
  gather('invalid_arguments', resume(invalidCalls, turns));
