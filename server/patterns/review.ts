import { distinct } from '../../lib/collections.ts';
import { invalid, TurnreelError } from '../../lib/errors.ts';
import { countOf } from '../../lib/figures.ts';
import type { Run } from '../../lib/jobs.ts';
import type { Review, ReviewedPattern } from '../../lib/patterns/api.ts';
import type { ReviewProgress, ReviewRequest, StoredReview } from '../../lib/patterns/job.ts';
import { populationOf } from '../../lib/patterns/population.ts';
import {
  applyMerge,
  BATCH_INSTRUCTIONS,
  BatchReply,
  checkCitations,
  inBatches,
  MERGE_INSTRUCTIONS,
  MergeReply,
  type Piece,
  patternPieces,
  promptOf,
  ranked,
  sessionPiece,
} from '../../lib/patterns/review.ts';
import { roomIn } from '../../lib/prompts/window.ts';
import { narrowQuery } from '../../lib/query/edit.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import { sessionAsMarkdown } from '../../lib/render/markdown.ts';
import { isoTime } from '../../lib/units.ts';
import { CapReached, type SpendingCap } from '../jobs/spending-cap.ts';
import type { Work } from '../jobs/work.ts';
import { CutShort, ProviderFailure, refusesAll } from '../models/failures.ts';
import { ModelClient } from '../models/model-client.ts';
import { readTraits } from '../read-sessions.ts';
import type { Services } from '../services.ts';

const MOST_LISTED = 10_000;
const MOST_REVIEWED = 200;
const SESSION_CHARS = 6000;
/** Models read longer prompts less well. */
const MOST_BATCH_BYTES = 80_000;
const ASSUMED_WINDOW = 16_000;
const USUAL_OUTPUT_TOKENS = 4000;

function limitsOf(chosen: number | undefined, window?: number) {
  // A limit that was chosen for a model of unknown size comes on top of what is assumed.
  const room = roomIn(window ?? ASSUMED_WINDOW + (chosen ?? 0), BATCH_INSTRUCTIONS, {
    chosen,
    usual: USUAL_OUTPUT_TOKENS,
  });
  return { maxOutputTokens: room.maxOutputTokens, batchBytes: Math.min(MOST_BATCH_BYTES, room.promptBytes) };
}

/** One review of the week's failed and slow sessions. */
export class Reviewer {
  /** The ids of the sessions given to the model. */
  readonly sent: string[] = [];
  private readonly notices: string[] = [];
  private readonly limits: ReturnType<typeof limitsOf>;

  private constructor(
    private readonly services: Services,
    private readonly project: string,
    private readonly request: ReviewRequest,
    private readonly progress: ReviewProgress,
    private readonly signal: AbortSignal,
    private readonly cap: SpendingCap,
    private readonly client: ModelClient,
  ) {
    this.limits = limitsOf(request.maxOutputTokens, client.contextWindow);
  }

  /** Throws `invalid` for a bad query, a model with no key or no price, or too small a context window. */
  static async check(services: Services, project: string, request: ReviewRequest): Promise<void> {
    parseQuery(request.q);
    const { prices } = await services.store.projects.getSettings(project);
    limitsOf(request.maxOutputTokens, await ModelClient.checkModel(services, request.model, prices));
  }

  static async open(
    services: Services,
    work: Work<ReviewRequest, ReviewProgress, StoredReview>,
    { request, progress }: Run<ReviewRequest, ReviewProgress>,
  ): Promise<Reviewer> {
    const { project } = work.row;
    const { prices } = await services.store.projects.getSettings(project);
    const cap = work.spendingCap(request.maxUsd);
    const client = await ModelClient.open(services, { model: request.model, cap, prices, signal: work.signal });
    return new Reviewer(services, project, request, progress, work.signal, cap, client);
  }

  async run(): Promise<Review> {
    const { q, model } = this.request;
    const query = narrowQuery(q, 'started:>-7d');
    const candidates = await this.candidates(query);
    const transcripts = await this.transcripts(candidates.slice(0, MOST_REVIEWED));
    const batches = inBatches(transcripts, this.limits.batchBytes);
    this.progress.total = batches.flat().length;
    if (transcripts.length > 0 && batches.length === 0)
      throw invalid(`No session fits the context window of ${model}. Name a model with a larger one.`);
    const { found, discardedIds } = await this.read(batches);
    const patterns = batches.length > 1 ? await this.merge(ranked(found)) : ranked(found);
    return {
      model,
      query,
      finishedAt: isoTime(this.services.now()),
      candidates: candidates.length,
      reviewed: this.progress.reviewed,
      discardedIds,
      costUsd: this.cap.spentUsd,
      patterns,
      notices: distinct(this.notices),
    };
  }

  /** Newest first, the two kinds in turn, so that a cap leaves out neither. */
  private async candidates(query: string) {
    const { sessions } = await readTraits(this.services.store, this.project, parseQuery(query), MOST_LISTED);
    const seen = new Set<string>();
    const candidates = (['failed', 'slow'] as const).flatMap((reason) => {
      const population = populationOf(sessions, reason);
      const own = population.sessions.filter((session) => population.isAffected(session) && !seen.has(session.id));
      for (const { id } of own) seen.add(id);
      return own.filter(({ tier }) => tier !== 'dropped').map(({ id }, place) => ({ id, reason, place }));
    });
    if (seen.size > candidates.length)
      this.notices.push(`Left out ${countOf(seen.size - candidates.length, 'session')} whose content was sampled out.`);
    if (candidates.length > MOST_REVIEWED) this.notices.push(`A review reads the newest ${MOST_REVIEWED} sessions.`);
    return candidates.sort((a, b) => a.place - b.place);
  }

  private async transcripts(candidates: { id: string; reason: 'failed' | 'slow' }[]): Promise<Piece<string>[]> {
    // A character takes up to three bytes.
    const maxChars = Math.min(SESSION_CHARS, Math.floor(this.limits.batchBytes / 4));
    const pieces: Piece<string>[] = [];
    let withheld = 0;
    for (const { id, reason } of candidates) {
      this.signal.throwIfAborted();
      const detail = await this.services.store.sessions
        .getSession(this.project, id, 1, { whole: true })
        .catch((error) => {
          if (!(error instanceof TurnreelError)) throw error;
          this.notices.push(`A session was left out: ${error.message}`);
        });
      if (detail?.session.partial && detail.turns.every(({ sampledOut }) => sampledOut)) withheld++;
      else if (detail) pieces.push(sessionPiece(id, reason, sessionAsMarkdown(detail, { maxChars })));
    }
    if (withheld > 0) this.notices.push(`Left out ${countOf(withheld, 'session')} whose content was not stored.`);
    return pieces;
  }

  /** A batch that fails is noted and the others still count. If none was read, the review fails. */
  private async read(batches: Piece<string>[][]) {
    const found: ReviewedPattern[] = [];
    let discardedIds = 0;
    let failure: TurnreelError | undefined;
    for (const batch of batches) {
      try {
        const { maxOutputTokens } = this.limits;
        const question = { system: BATCH_INSTRUCTIONS, prompt: promptOf(batch), schema: BatchReply, maxOutputTokens };
        const sent = batch.map(({ of }) => of);
        this.sent.push(...sent);
        const checked = checkCitations((await this.client.ask(question)).patterns, sent);
        found.push(...checked.patterns);
        discardedIds += checked.discardedIds;
        this.progress.reviewed += batch.length;
      } catch (error) {
        if (!(error instanceof TurnreelError)) throw error;
        failure = error;
        this.notices.push(`Some sessions were not read. ${error.message}`);
        const wouldRecur =
          (error instanceof ProviderFailure || error instanceof CutShort) && this.progress.reviewed === 0;
        if (error instanceof CapReached || refusesAll(error) || wouldRecur) break;
      }
    }
    if (failure && this.progress.reviewed === 0) throw failure;
    return { found, discardedIds };
  }

  private async merge(patterns: ReviewedPattern[]): Promise<ReviewedPattern[]> {
    const { batchBytes, maxOutputTokens } = this.limits;
    const [fitting = []] = inBatches(patternPieces(patterns), batchBytes);
    if (fitting.length < 2) return patterns;
    try {
      const question = { system: MERGE_INSTRUCTIONS, prompt: promptOf(fitting), schema: MergeReply, maxOutputTokens };
      return applyMerge(patterns, await this.client.ask(question));
    } catch (error) {
      if (!(error instanceof TurnreelError)) throw error;
      this.notices.push(`Patterns were merged by title only. ${error.message}`);
      return patterns;
    }
  }
}
