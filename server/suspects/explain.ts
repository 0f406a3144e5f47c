import { readFeedback } from '../../ingest/feedback.ts';
import { TurnreelError } from '../../lib/errors.ts';
import { hasContent } from '../../lib/judges/prompt.ts';
import type { ExplainRequest, Explanation } from '../../lib/suspects/api.ts';
import { citedTurns, explainQuestion } from '../../lib/suspects/prompt.ts';
import { excerpt } from '../../lib/text.ts';
import { EXPLANATION } from '../../lib/vocabulary.ts';
import { SpendingCap } from '../jobs/spending-cap.ts';
import { ModelClient } from '../models/model-client.ts';
import type { Services } from '../services.ts';

const MAX_LENGTH = 2000;

/** Asks a model why a session went wrong, and stores its answer as feedback in place of any earlier one. */
export async function explain(
  services: Services,
  project: string,
  id: string,
  request: ExplainRequest,
): Promise<Explanation> {
  const { store, pipeline, stopping: signal } = services;
  const { model, maxUsd, maxOutputTokens: chosen } = request;
  const detail = await store.sessions.getSession(project, id, 1, { whole: true });
  if (!hasContent(detail))
    throw new TurnreelError(
      'conflict',
      'This session has no content to explain: it was sampled out, or never stored. Choose one that has.',
    );
  const { prices } = await store.projects.getSettings(project);
  const cap = new SpendingCap(maxUsd);
  const client = await ModelClient.open(services, { model, prices, cap, signal });
  const systemPrompt = await store.sessions.getSystemPrompt(project, id);
  const opinion = await client.ask(explainQuestion(detail, systemPrompt, { window: client.contextWindow, chosen }));

  const turns = citedTurns(opinion);
  const unknown = turns.find((turn) => !detail.turns[turn - 1]);
  const cause = detail.turns[(turns[0] ?? 0) - 1];
  if (!cause || unknown !== undefined) {
    const fault = unknown === undefined ? 'cited no turn' : `cited turn ${unknown}, which this session does not have`;
    throw new TurnreelError(
      'unavailable',
      `The model ${fault}, so its answer was not stored. Ask again, or ask another model.`,
    );
  }
  // Feedback would bring back a session that was deleted while the model thought.
  await store.sessions.getOutline(project, id);
  const explanation = excerpt(opinion.explanation, MAX_LENGTH);
  const given = { name: EXPLANATION, comment: explanation, source: `model:${model}`, turn: cause.id };
  await pipeline.accept(project, [
    readFeedback({ session_id: detail.session.id, id: `model:${EXPLANATION}`, ...given }),
  ]);
  await store.upkeep.catchUp();
  return { model, explanation, turns, costUsd: cap.spentUsd };
}
