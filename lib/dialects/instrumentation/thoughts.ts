import type { Message, Part } from '../../model/messages.ts';

const THOUGHT = /^\s*Thought:\s*/;
const ANSWER = /^(?:Final )?Answer:\s*/m;

function splitPart(part: Part): Part[] {
  if (part.type !== 'text' || !THOUGHT.test(part.content)) return [part];
  const text = part.content.replace(THOUGHT, '');
  const answer = ANSWER.exec(text);
  const thought: Part = { type: 'reasoning', content: text.slice(0, answer?.index).trim() };
  return answer ? [thought, { type: 'text', content: text.slice(answer.index + answer[0].length) }] : [thought];
}

/** CrewAI, smolagents and LlamaIndex have the model write "Thought: ... Final Answer: ...". Only the answer is a reply. */
export function separateThoughts(output: Message[] | undefined): Message[] | undefined {
  return output?.map((message) => ({ ...message, parts: message.parts.flatMap(splitPart) }));
}
