/* The budget rule. The client's circuit breaker bundles this file, so it imports nothing. */

export const BUDGET_NAMES = ['steps', 'toolCalls', 'tokens', 'costUsd'] as const;
export type BudgetName = (typeof BUDGET_NAMES)[number];

/** What a session may use. An absent limit is none. */
export type Budget = Partial<Record<BudgetName, number | null>>;

const UNITS: Record<BudgetName, string> = {
  steps: 'steps',
  toolCalls: 'tool calls',
  tokens: 'tokens',
  costUsd: 'US dollars',
};

export class BudgetWatch {
  private readonly used = { steps: 0, toolCalls: 0, tokens: 0, costUsd: 0 };
  private readonly budget: Budget;

  constructor(budget: Budget) {
    this.budget = budget;
  }

  /** Adds one turn, and returns the limits that it is the first to pass. */
  add(turn: Record<Exclude<BudgetName, 'steps'>, number>): { rule: BudgetName; message: string }[] {
    return BUDGET_NAMES.flatMap((name) => {
      const limit = this.budget[name] ?? Number.POSITIVE_INFINITY;
      const before = this.used[name];
      this.used[name] += name === 'steps' ? 1 : turn[name];
      return before <= limit && this.used[name] > limit
        ? { rule: name, message: `The session passed its limit of ${limit} ${UNITS[name]}` }
        : [];
    });
  }
}
