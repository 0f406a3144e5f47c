import { expect, onTestFinished, test, vi } from 'vitest';
import { LoopWatch } from '../../lib/detect/loop-watch.ts';
import { MessageReader } from '../../lib/messages/reader.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import { asks, chat, traceId } from '../../test/events.ts';
import { openStore } from '../../test/store.ts';

test.each([
  ['dialect', MessageReader.prototype, 'output', 'Some events could not be read'],
  ['detector', LoopWatch.prototype, 'add', 'A detector failed'],
])(
  'a %s that throws is counted, logged once and shown until its sessions are rebuilt',
  async (_, owner, method, words) => {
    const store = openStore();
    let throws = 0;
    const broken = vi.spyOn(owner, method).mockImplementation(() => {
      throw new Error(`Tripped ${++throws}`);
    });
    onTestFinished(() => broken.mockRestore());
    const call = (trace, id) => chat({ trace, id, output: [asks(['c', 'read'])], 'session.id': traceId(trace) });
    await store.spans(call(1, 2), call(2, 2));
    await store.spans(call(1, 3));

    expect(await store.ids()).toEqual([traceId(1), traceId(2)]);
    expect(store.errors).toMatchObject([{ message: 'Tripped 1' }]);
    expect(await store.writer.problems('default')).toEqual([
      expect.stringMatching(`^${words}.* from 2 sessions, such as`),
    ]);
    expect(await store.writer.problems('another')).toEqual([]);

    broken.mockRestore();
    await store.writer.reindex('default', { query: parseQuery(''), limit: 10 });
    expect(await store.writer.problems('default')).toEqual([]);
    expect(await store.summary(traceId(1))).toMatchObject({ toolCallCount: 2 });
  },
);
