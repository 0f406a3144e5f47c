import type { ProjectSettings } from '../../lib/api/settings.ts';
import { DEFAULT_SETTINGS } from '../../lib/default-settings.ts';
import { Pricer } from '../../lib/pricing/pricer.ts';
import type { AssemblyOptions } from '../../lib/session/assemble.ts';
import type { Db } from '../sql/db.ts';
import type { SessionRow } from '../sql/tables.ts';
import { getSetting } from './settings.ts';

export interface Project {
  /** Changes whenever the settings do. */
  version: string;
  settings: ProjectSettings;
  assemblyOf(row: Pick<SessionRow, 'firstEventAt'>): AssemblyOptions;
}

/** Each project's settings, and what assembly needs from them. */
export class Projects {
  private readonly loaded = new Map<string, Project>();

  async load(db: Db, name: string): Promise<Project> {
    const version = (await getSetting(db, `project ${name}`)) ?? '{}';
    let project = this.loaded.get(name);
    if (project?.version !== version) {
      const settings: ProjectSettings = { ...DEFAULT_SETTINGS, ...JSON.parse(version) };
      const pricer = new Pricer(settings.prices);
      project = { version, settings, assemblyOf: (row) => ({ pricer, settings, receivedAt: row.firstEventAt }) };
      this.loaded.set(name, project);
    }
    return project;
  }
}
