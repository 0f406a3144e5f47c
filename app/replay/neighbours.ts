/** A session in a list, and the address that opens it. */
export interface Listed {
  id: string;
  href: string;
}

/**
 * The sessions before and after `id`. Reviewing a session may take it off the list. It then keeps the place that it had
 * in `earlier`, the list as it last held it; with no such list, all that remain are still to come.
 */
export function neighboursOf(id: string, list: Listed[], earlier: Listed[] = []) {
  const position = list.findIndex((listed) => listed.id === id);
  if (position !== -1) return { previous: list[position - 1], next: list[position + 1] };
  const was = earlier.findIndex((listed) => listed.id === id);
  const followers = new Set(earlier.slice(was + 1).map((listed) => listed.id));
  const leaders = new Set(earlier.slice(0, Math.max(0, was)).map((listed) => listed.id));
  const follower = list.findIndex((listed) => followers.has(listed.id));
  const gap = follower === -1 ? list.findLastIndex((listed) => leaders.has(listed.id)) + 1 : follower;
  return { previous: list[gap - 1], next: list[gap] };
}
