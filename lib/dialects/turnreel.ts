import { decodeJson } from '../json/parse.ts';
import { asAmount, asNumber, asObject, asText, displayText } from '../json/values.ts';
import { readOutcome } from '../model/outcome.ts';
import { readTags, withPrefix } from './attributes.ts';
import type { Dialect } from './dialect.ts';

/** `turnreel.*`: what an application states about its own sessions, on any span or on the resource. */
export const turnreel: Dialect = {
  sessionKeys: ['turnreel.session_id'],
  readSpan({ attributes, resource }) {
    const shared = withPrefix(resource, 'turnreel.');
    const own = withPrefix(attributes, 'turnreel.');
    if (!shared && !own) return undefined;
    const stated = { ...shared, ...own };
    const metadata = { ...asObject(decodeJson(stated.metadata)), ...withPrefix(stated, 'metadata.') };
    return {
      userId: asText(stated.user_id),
      environment: asText(stated.environment),
      version: asText(stated.version),
      costUsd: asAmount(stated.cost_usd),
      planState: displayText(stated.plan_state),
      outcome: readOutcome(stated.outcome),
      tags: readTags(stated.tags),
      metadata: Object.keys(metadata).length > 0 ? metadata : undefined,
      experiment: asText(stated.experiment),
      taskId: asText(stated.task_id),
      trial: asNumber(stated.trial),
    };
  },
};
