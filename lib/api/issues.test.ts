import { expect, test } from 'vitest';
import { NewKey } from './access.ts';
import { describeIssue, plainIssue } from './issues.ts';
import { Judge, ProjectSettings } from './settings.ts';

const judge = { name: 'j', rubric: 'Good?', model: 'openai:m' };

test.each([
  [Judge, { ...judge, rubric: ' ' }, 'rubric is empty. Fill it in.'],
  [Judge, { ...judge, rubric: undefined }, 'rubric is missing. It takes text.'],
  [Judge, { ...judge, rubric: 'x'.repeat(20_001) }, 'rubric takes at most 20,000 characters.'],
  [Judge, { ...judge, maxUsd: 0 }, 'maxUsd takes a number above 0.'],
  [Judge, { ...judge, passScore: 2 }, 'passScore takes a number of at most 1.'],
  [Judge, { ...judge, maxOutputTokens: 99.5 }, 'maxOutputTokens takes a whole number.'],
  [Judge, { ...judge, name: 'a b' }, 'name takes up to 60 letters, digits, _ and -.'],
  [Judge, [], 'The body takes a JSON object.'],
  [NewKey, { role: 'boss' }, 'role takes ingest, read, review or admin.'],
  [NewKey, { role: 'read', nmae: '' }, 'The body has no field "nmae". Its fields are role and name.'],
  [ProjectSettings.partial(), { prices: [{ model: 'm', input: '1', output: 1 }] }, 'prices[0].input takes a number.'],
])('an issue reads as a sentence: %#', (schema, value, sentence) => {
  const [issue] = schema.safeParse(value, { error: plainIssue }).error.issues;
  expect(describeIssue(issue, 'The body')).toBe(sentence);
});
