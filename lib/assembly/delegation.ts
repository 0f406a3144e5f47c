import { countWhile } from '../collections.ts';
import { byStart } from '../model/span-tree.ts';
import type { Step } from '../model/step.ts';

/** A sub-agent starts almost at once; an agent that merely runs beside a long tool call does not. */
const MAX_START_GAP_MS = 250;
const CANDIDATES = 50;

/** Some libraries make a sub-agent the sibling of the agent that called it. This moves it under the tool call it ran in. */
export function nestSubAgents(steps: Step[]): Step[] {
  if (steps.filter((step) => step.kind === 'agent').length < 2) return steps;
  const byId = new Map(steps.map((step) => [step.id, step]));
  const tools = steps.filter((step) => step.kind === 'tool').sort(byStart);
  const agentAbove = (step: Step) => {
    let above = byId.get(step.parentId ?? '');
    for (let hops = 0; above && above.kind !== 'agent' && hops < 20; hops++) above = byId.get(above.parentId ?? '');
    return above;
  };
  return steps.map((step) => {
    const { kind, start, end, parentId } = step;
    if (kind !== 'agent' || start === undefined || end === undefined) return step;
    const started = countWhile(tools, (tool) => (tool.start ?? 0) <= start);
    const caller = tools.slice(Math.max(0, started - CANDIDATES), started).findLast((tool) => {
      const gap = start - (tool.start ?? Number.NaN);
      const owner = gap >= 0 && gap <= MAX_START_GAP_MS && end <= (tool.end ?? 0) ? agentAbove(tool) : undefined;
      return owner !== undefined && owner !== step && owner.parentId === parentId && (owner.start ?? 0) < start;
    });
    return caller ? { ...step, parentId: caller.id } : step;
  });
}
