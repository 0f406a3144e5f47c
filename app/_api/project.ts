import type { Grant } from '../../lib/api/access.ts';
import { preferences } from '../_lib/preferences.ts';

const REMEMBERED = 'turnreel-project';

/*
 * A page keeps one project for as long as it is loaded, and names it in every request. Changing it loads the page
 * anew, so that nothing cached of one project can show in another, whatever other tabs sign in to.
 */
let shown: string | undefined;

export const shownProject = () => shown;

/** This tab's project before a reload, else the one last chosen in any tab. */
export function settleProject(grants: Grant[]): void {
  const wishes = [preferences.getItem(REMEMBERED, 'sessionStorage'), preferences.getItem(REMEMBERED)];
  const projects = grants.map(({ project }) => project);
  shown ??= wishes.find((wish) => wish !== null && projects.includes(wish)) ?? projects[0];
  if (shown) preferences.setItem(REMEMBERED, shown, 'sessionStorage');
}

/** Without `href` it stays at the same address, so that a link survives signing in. */
export function openProject(project: string, href?: string): void {
  preferences.setItem(REMEMBERED, project, 'sessionStorage');
  preferences.setItem(REMEMBERED, project);
  if (href) window.location.assign(href);
  else window.location.reload();
}
