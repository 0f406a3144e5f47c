import { and, eq } from 'drizzle-orm';
import { type Judge, ProjectSettings } from '../../lib/api/settings.ts';
import { invalid } from '../../lib/errors.ts';
import { emptyLedger } from '../../lib/judging/ledger.ts';
import type { Context } from '../context.ts';
import { conflictOn, insertInto, select } from '../sql/db.ts';
import { judgeStates } from '../sql/tables.ts';
import { changeSettings } from './project-settings.ts';

export type JudgeState = typeof judgeStates.$inferSelect;

/** A project's judges are read with its settings. */
export interface JudgeStore {
  /** Adds the judge, or replaces the one of its name, and resolves to that. */
  putJudge(project: string, judge: Judge): Promise<Judge | undefined>;
  removeJudge(project: string, name: string): Promise<void>;
  getJudgeState(project: string, judge: string): Promise<JudgeState>;
  /** False, with nothing stored, if the state has changed since it was read. */
  saveJudgeState(state: JudgeState): Promise<boolean>;
}

export function openJudges(context: Context): JudgeStore {
  const { db } = context;
  return {
    async putJudge(project, judge) {
      const isSame = ({ name }: Judge) => name === judge.name;
      const before = await changeSettings(context, project, (settings) => {
        const judges = settings.judges.map((old) => (isSame(old) ? judge : old));
        if (!judges.some(isSame)) judges.push(judge);
        if (!ProjectSettings.shape.judges.safeParse(judges).success)
          throw invalid('There are too many judges. Remove one first.');
        return { judges };
      });
      return before.judges.find(isSame);
    },

    async removeJudge(project, name) {
      await changeSettings(context, project, ({ judges }) => ({
        judges: judges.filter((judge) => judge.name !== name),
      }));
    },

    async getJudgeState(project, judge) {
      const stored = await db.first(
        select()
          .from(judgeStates)
          .where(and(eq(judgeStates.project, project), eq(judgeStates.judge, judge))),
      );
      return stored ?? { project, judge, version: 0, ...emptyLedger(), demand: null, cancellations: 0, hitch: null };
    },

    async saveJudgeState(state) {
      const next = { ...state, version: state.version + 1 };
      const save = insertInto(judgeStates)
        .values(next)
        .onConflictDoUpdate({
          target: conflictOn(judgeStates.project, judgeStates.judge),
          set: next,
          setWhere: eq(judgeStates.version, state.version),
        });
      return (await db.all(save.returning({ version: judgeStates.version }))).length > 0;
    },
  };
}
