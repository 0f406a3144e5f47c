import { expect, test } from 'vitest';
import { AlertRule } from '../../lib/alerts/api.ts';
import { bodyFor } from './forms.ts';
import { contentOf } from './wording.ts';

const DISCORD = 'https://discord.com/api/webhooks/123/abc?thread_id=4';
const TEAMS =
  'https://x.environment.api.powerplatform.com/powerautomate/automations/direct/workflows/1/triggers/manual/paths/invoke?sig=s';

function bodyOf(url, query) {
  const rule = AlertRule.parse({
    query,
    baseQuery: query,
    measure: 'rate',
    above: 0.1,
    viewerUrl: 'https://t.example',
  });
  const reading = { value: 0.5, sessions: 5, baseSessions: 10, query: `${query} ${query}` };
  return bodyFor(url, contentOf('firing', { project: 'default', name: 'failures', rule }, reading, 0));
}

test.each([
  ['https://hooks.slack.com/services/T/B/x', 'text'],
  ['https://chat.example/hooks/x', 'text'],
  ['https://discord.com/api/webhooks/123/abc/slack', 'text'],
  [DISCORD, 'content'],
  ['https://discordapp.com/api/v10/webhooks/123/abc', 'content'],
  [TEAMS, 'attachments'],
  ['https://prod-1.westus.logic.azure.com/workflows/1/triggers/manual/paths/invoke?sig=s', 'attachments'],
  ['https://x.webhook.office.com/webhookb2/1/IncomingWebhook/2/3', 'attachments'],
])('%s gets its message in %s', (url, field) => {
  const message = JSON.stringify(bodyOf(url, 'outcome:failure')[field]);
  for (const part of ['Firing', 'failures', '50% (5 of 10 sessions)', 'https://t.example/?q='])
    expect(message).toContain(part);
});

test("a user's text stays text", () => {
  const query = '"@everyone `[a](b)` <at>Ann</at> {{DATE(x)}}"';
  const discord = bodyOf(DISCORD, query);
  expect(discord.allowed_mentions).toEqual({ parse: [] });
  expect(discord.content).toContain('`"@\u200beveryone \'[a](b)\' <at>Ann</at> {{DATE(x)}}"`');
  const [{ content }] = bodyOf(TEAMS, query).attachments;
  expect(content.body[2].inlines).toContainEqual({
    type: 'TextRun',
    fontType: 'Monospace',
    text: '"@everyone `[a](b)` <\u200bat>Ann<\u200b/at> {\u200b{DATE(x)}}"',
  });
});

test.each(['a', '@', '&', '東'])(
  'the longest queries of %s fit each limit, with the threshold still said',
  (letter) => {
    const query = letter.repeat(1500);
    const { content } = bodyOf(DISCORD, query);
    expect([content.length <= 2000, content]).toEqual([true, expect.stringContaining('is over 10% in 1h.')]);
    expect(Buffer.byteLength(JSON.stringify(bodyOf(TEAMS, query)))).toBeLessThan(28_000);
    expect(bodyOf('https://hooks.slack.com/x', query).text.length).toBeLessThan(40_000);
  },
);
