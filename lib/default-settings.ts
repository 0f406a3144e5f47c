import type { ProjectSettings } from './api/settings.ts';

export const DEFAULT_SETTINGS: ProjectSettings = {
  prices: [],
  limits: { steps: null, toolCalls: null, tokens: null, costUsd: null, contextShare: 0.9 },
  failingScores: [],
  judges: [],
  patternReview: null,
  embeddingModel: null,
  embeddingMaxUsd: 1,
};
