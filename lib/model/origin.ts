import { asText, type JsonObject } from '../json/values.ts';
import { clip } from '../text.ts';
import type { Step } from './step.ts';

const MAX_LENGTH = 200;

/* Vendors' own keys, and `service.version`, reach a session as metadata under these names. */
const ENVIRONMENT_NAMES = ['environment', 'env'];
const VERSION_NAMES = ['agent_version', 'version', 'release', 'revision_id'];

function firstOf(steps: readonly Step[], field: 'environment' | 'version', metadata: JsonObject, names: string[]) {
  const stated =
    steps.find((step) => step[field])?.[field] ?? names.map((name) => asText(metadata[name])).find(Boolean);
  return stated && clip(stated, MAX_LENGTH).toWellFormed();
}

/** Where the agent ran, and in which version. */
export function originOf(steps: readonly Step[], metadata: JsonObject = {}): Pick<Step, 'environment' | 'version'> {
  return {
    environment: firstOf(steps, 'environment', metadata, ENVIRONMENT_NAMES),
    version: firstOf(steps, 'version', metadata, VERSION_NAMES),
  };
}
