import { asText } from '../../json/values.ts';
import { readUsage } from '../../model/usage.ts';
import type { Dialect } from '../dialect.ts';

const SCOPES = /^(?:semantic_kernel|agent_framework|(?:Experimental\.)?Microsoft\.(?:SemanticKernel|Agents))/;

/** Microsoft Agent Framework and Semantic Kernel, where they depart from the GenAI conventions. */
export const microsoft: Dialect = {
  readSpan({ name, scope, attributes }, messages) {
    if (!SCOPES.test(scope.name)) return undefined;
    if (name === 'workflow.run') return { kind: 'agent', agent: asText(attributes['workflow.name']) };
    return {
      usage: readUsage({
        input: attributes['gen_ai.response.prompt_tokens'],
        output: attributes['gen_ai.response.completion_tokens'],
      }),
      input: messages.input(attributes['gen_ai.agent.invocation_input']),
      output: messages.output(attributes['gen_ai.agent.invocation_output']),
    };
  },
};
