import { UndirectedGraph } from 'graphology';
import louvain from 'graphology-communities-louvain';
import { groupBy } from '../collections.ts';
import { seededRandom } from './seeded.ts';
import { centroidOf, type Neighbour, type Vector, VectorIndex } from './vectors.ts';

const NEIGHBOURS = 15;
/** Prompts less alike than this are not linked. */
const MIN_SIMILARITY = 0.2;
/** Nor are those much less alike than either is to its nearest, or small topics would be tied to large ones. */
const MIN_SHARE_OF_NEAREST = 0.5;
/** Louvain cuts a large topic into several. Groups whose centres are this alike are put together again. */
const SAME_TOPIC = 0.3;
/** A prompt less like every centre than this belongs to no topic. */
const MIN_FIT = 0.1;
const MERGE_CANDIDATES = 3;
const MAX_MERGE_ROUNDS = 30;

type FindNeighbours = (vectors: Vector[], count: number) => Neighbour[][];

export const sparseNeighbours: FindNeighbours = (vectors, count) => {
  const index = new VectorIndex(vectors);
  return vectors.map((vector, self) => index.nearest(vector, count, self));
};

/** Groups of indexes into `vectors`, each with its most typical member first. A vector like no other stays alone. */
export function cluster(vectors: Vector[], findNeighbours: FindNeighbours): number[][] {
  const centreOf = (group: number[]) => centroidOf(group.map((index) => vectors[index] as Vector));
  const communities = communitiesOf(findNeighbours(vectors, NEIGHBOURS));
  const groups = mergeAlike(
    communities.filter((group) => group.length > 1),
    centreOf,
  );

  // A centre knows more of a topic's words than any neighbour does, so it has the last say.
  const centres = new VectorIndex(groups.map(centreOf));
  const placed = vectors.map((vector, index) => {
    const [nearest] = centres.nearest(vector, 1);
    const fits = nearest && nearest.similarity >= MIN_FIT;
    return { index, group: fits ? nearest.index : groups.length + index, similarity: nearest?.similarity ?? 0 };
  });
  placed.sort((a, b) => b.similarity - a.similarity);
  return [...groupBy(placed, ({ group }) => group).values()].map((members) => members.map(({ index }) => index));
}

function communitiesOf(neighbours: Neighbour[][]): number[][] {
  const graph = new UndirectedGraph<object, { weight: number }>();
  const nodes = [...neighbours.keys()];
  for (const node of nodes) graph.addNode(node);
  const closest = (node: number) => neighbours[node]?.[0]?.similarity ?? 0;
  neighbours.forEach((nearest, node) => {
    for (const { index, similarity } of nearest) {
      const least = Math.max(MIN_SIMILARITY, MIN_SHARE_OF_NEAREST * Math.min(closest(node), closest(index)));
      if (similarity < least || graph.hasEdge(node, index)) continue;
      graph.addEdgeWithKey(graph.size, node, index, { weight: similarity });
    }
  });
  const community = louvain(graph, { rng: seededRandom() });
  return [...groupBy(nodes, (node) => community[node]).values()];
}

/** In each round, the most alike pairs are joined first, and a group joins at most one other. */
function mergeAlike(communities: number[][], centreOf: (group: number[]) => Vector): number[][] {
  let groups = communities.map((members) => ({ members, centre: centreOf(members) }));
  const common = new VectorIndex([centreOf(communities.flat())]);
  for (let round = 0; round < MAX_MERGE_ROUNDS; round++) {
    const centres = groups.map(({ centre }) => centre);
    const commonness = centres.map((centre) => common.nearest(centre, 1)[0]?.similarity ?? 0);
    const pairs = sparseNeighbours(centres, MERGE_CANDIDATES)
      .flatMap((nearest, self) => nearest.map((other) => ({ self, ...other })))
      .filter(({ similarity }) => similarity >= SAME_TOPIC)
      // What all the prompts share, such as "flight" for an airline, makes any two groups this much alike.
      .filter(({ self, index, similarity }) => similarity > (commonness[self] ?? 0) * (commonness[index] ?? 0))
      .sort((a, b) => b.similarity - a.similarity);
    if (pairs.length === 0) break;
    const waiting = new Map(groups.entries());
    const joined: typeof groups = [];
    for (const { self, index } of pairs) {
      const a = waiting.get(self);
      const b = waiting.get(index);
      if (!a || !b) continue;
      const members = [...a.members, ...b.members];
      joined.push({ members, centre: centreOf(members) });
      waiting.delete(self);
      waiting.delete(index);
    }
    groups = [...joined, ...waiting.values()];
  }
  return groups.map(({ members }) => members);
}
