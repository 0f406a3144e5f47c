import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { describeTopics } from './describe.ts';
import { compactEmbedding } from './embeddings.ts';
import { groupPrompts } from './group-prompts.ts';
import { seededRandom } from './seeded.ts';

const setsOf = (groups) => groups.map((texts) => texts.toSorted()).sort();
const grouped = (prompts, embeddings) => setsOf(groupPrompts(prompts, embeddings).map((g) => g.wordings.flat()));

const REQUESTS = {
  English: [
    ['I forgot my password', 'Reset my password, please', 'The password reset link expired', 'Passwords never work'],
    ['Refund this lamp', 'When is my refund paid?', 'Can I be refunded for a broken lamp?', 'A refund is overdue'],
  ],
  Chinese: [
    ['我忘记密码了', '请帮我重置密码', '怎么修改登录密码', '密码重置失败'],
    ['今天北京天气怎么样', '明天上海天气好吗', '查询周末天气', '北京明天的天气'],
  ],
  Japanese: [
    ['パスワードを忘れました', 'パスワードを変更したい', 'パスワードの変更方法を教えて'],
    ['東京の天気はどうですか', '明日の天気が知りたい', '大阪の明日の天気'],
  ],
  Korean: [
    ['비밀번호를 잊어버렸어요', '비밀번호 변경 방법', '비밀번호는 어떻게 변경하나요'],
    ['오늘 날씨가 어때요', '내일 서울 날씨는', '서울 날씨를 알려줘'],
  ],
};

describe('grouping prompts', () => {
  test.each(Object.entries(REQUESTS))('%s requests are grouped by subject, in any order', (_, subjects) => {
    expect(grouped(subjects.flat())).toEqual(setsOf(subjects));
    expect(groupPrompts(subjects.flat().reverse())).toEqual(groupPrompts(subjects.flat()));
  });

  test('labels begin with the word that sets a topic apart', () => {
    const labels = groupPrompts(REQUESTS.English.flat()).map(({ label }) => label.split(', ')[0]);
    expect(labels.sort()).toEqual(['password', 'refund']);
  });

  test('ids, numbers and addresses make no topic', () => {
    const ids = ['ORD-4411', '9f8e7d6c-1a2b', '12345', 'ann@example.com', 'https://example.com/a/b'];
    const subjects = ['Cancel', 'Track'].map((verb) => ids.map((id) => `${verb} ${id}`));
    expect(grouped([...subjects.flat(), '12345', '???'])).toEqual(setsOf(subjects));
  });

  test('a large subject with many details stays one topic beside small ones', () => {
    const details = ['red', 'green', 'blue', 'tall', 'short', 'wide', 'cheap', 'old', 'new', 'soft', 'hard', 'warm'];
    const vary = (subject, count) => details.slice(0, count).flatMap((a) => details.map((b) => `${subject} ${a} ${b}`));
    const subjects = [vary('return damaged parcel', 12), vary('book meeting room', 6), vary('print shelf label', 3)];
    expect(grouped(subjects.flat())).toEqual(setsOf(subjects));
  });

  test('any text is in at most one group, and every group has a label', () => {
    fc.assert(
      fc.property(fc.uniqueArray(fc.string({ unit: 'grapheme' })), (prompts) => {
        const groups = groupPrompts(prompts);
        const texts = groups.flatMap(({ wordings }) => wordings.flat());
        expect(new Set(texts).size).toBe(texts.length);
        expect(groups.filter(({ label }) => !label)).toEqual([]);
      }),
    );
  });

  test('embeddings group prompts that share no word, even when all lie close together', () => {
    const random = seededRandom();
    const noise = () => Array.from({ length: 768 }, () => random() - 0.5);
    const shared = noise();
    const embeddings = new Map();
    const subjects = [200, 100, 30].map((size) => {
      const centre = noise();
      return Array.from({ length: size }, () => {
        const text = `x${String(embeddings.size).replace(/\d/g, (digit) => 'abcdefghij'[digit])}`;
        embeddings.set(text, compactEmbedding(noise().map((value, i) => value + centre[i] + 3 * shared[i])));
        return text;
      });
    });
    expect(grouped(subjects.flat(), embeddings)).toEqual(setsOf(subjects));
  });
});

describe('describing topics', () => {
  const sessionsOf = (title, outcomes) =>
    Object.entries(outcomes).flatMap(([outcome, count]) =>
      Array.from({ length: count }, (_, i) => ({
        id: `${title} ${outcome} ${i}`,
        title,
        outcome,
        failed: outcome === 'failure' || outcome === 'abandoned',
        startedAt: '',
      })),
    );
  const topicsOf = (...lists) => describeTopics(groupPrompts(lists.map(([{ title }]) => title)), lists.flat());

  test('rates leave out unfinished sessions, and only a clear shortfall is unmet', () => {
    const topics = topicsOf(
      sessionsOf('weather', { success: 95, failure: 5 }),
      sessionsOf('invoice', { success: 12, failure: 4, abandoned: 4, running: 5 }),
      sessionsOf('refund', { success: 3, failure: 1 }),
      sessionsOf('password', { paused: 2 }),
      sessionsOf('poem', { failure: 1 }),
    );
    expect(topics.map(({ label, sessions, successRate, unmet }) => [label, sessions, successRate, unmet])).toEqual([
      ['weather', 100, 0.95, false],
      ['invoice', 25, 0.6, true],
      ['refund', 4, 0.75, false],
      ['password', 2, null, false],
    ]);
    expect(topics[2].sessionIds[0]).toBe('refund failure 0');
  });

  test('among a few sessions, a request made once is a topic', () => {
    expect(topicsOf(sessionsOf('Who are you?', { success: 1 }))).toMatchObject([
      { label: 'who, are, you', examples: [{ text: 'Who are you?' }] },
    ]);
  });
});
