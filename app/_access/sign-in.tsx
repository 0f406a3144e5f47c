import type { Grant } from '../../lib/api/access.ts';
import { DEFAULT_PROJECT } from '../../lib/vocabulary.ts';
import { hadAccess, openProject, shownProject } from '../_api/project.ts';
import { TextButton } from '../_ui/button.tsx';
import { SignInForm } from './sign-in-form.tsx';

function invitation(project: string | undefined): string {
  if (!project) return 'Paste a key. It decides which project you see, and what you can do there.';
  return hadAccess()
    ? `Your access to “${project}” has ended. Paste a valid key to go on where you were.`
    : `This page is in the project “${project}”. Paste one of its keys.`;
}

/** Stands in for whichever page was asked for. `others` are projects that the browser is still signed in to. */
export function SignIn({ others }: { others: Grant[] }) {
  const shown = shownProject();
  return (
    <div className="mx-auto flex max-w-104 flex-col gap-4 px-4 pt-[14dvh] pb-8">
      <div className="rounded-xl border bg-surface p-6">
        <h1 className="font-semibold text-xl tracking-tight">Sign in</h1>
        <p className="verbatim mt-1 mb-4 text-muted">{invitation(shown)}</p>
        <SignInForm />
        {others.length > 0 && (
          <p className="mt-4 flex flex-col items-start gap-1 border-t pt-3">
            <span className="caption">Or open a project that you are signed in to</span>
            {others.map(({ project }) => (
              <TextButton key={project} className="verbatim text-left" onClick={() => openProject(project, '/')}>
                {project}
              </TextButton>
            ))}
          </p>
        )}
      </div>
      <p className="px-6 text-muted text-xs/5">
        No key? Ask an admin, or run this on the server:
        <code className="verbatim block font-mono text-ink">
          turnreel keys create --role admin{' '}
          {shown && shown !== DEFAULT_PROJECT && <span className="inline-block">--project {shown}</span>}
        </code>
      </p>
    </div>
  );
}
