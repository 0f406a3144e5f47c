import { Check, ChevronDown, FolderLock, KeyRound, LogOut, type LucideIcon, Plus } from 'lucide-react';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import { DropdownMenu } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import type { Grant } from '../../lib/api/access.ts';
import { ACCESS_PATH, announceAccessChange } from '../_api/access.ts';
import { openProject } from '../_api/project.ts';
import { useAction } from '../_api/use-action.ts';
import { Button, ICON_BUTTON } from '../_ui/button.tsx';
import { Dialog } from '../_ui/dialog.tsx';
import { Menu, MenuHint, MenuItem } from '../_ui/menu.tsx';
import { InlineError } from '../_ui/message.tsx';
import { SignInForm } from './sign-in-form.tsx';
import { IfMay, useAccess } from './use-access.tsx';

function Label({ icon: Icon, children }: { icon?: LucideIcon; children: ReactNode }) {
  return (
    <span className="flex min-w-0 items-center gap-2">
      <span className="w-3.5 shrink-0 text-muted">{Icon && <Icon size={14} />}</span>
      <span className="truncate">{children}</span>
    </span>
  );
}

export function ProjectMenu({ grant }: { grant: Grant }) {
  const { keysRequired, grants } = useAccess();
  const [adding, setAdding] = useState(false);
  const pathname = usePathname();
  // Ids and queries mean nothing in another project, but the kind of page does.
  const href = pathname === '/session' ? '/' : pathname;
  const signOut = useAction('DELETE', ACCESS_PATH, {
    refreshes: false,
    onDone() {
      announceAccessChange();
      window.location.replace('/');
    },
  });
  if (!keysRequired) {
    return (
      <Link href="/keys" prefetch={false} aria-label="Keys" title="Keys" className={ICON_BUTTON}>
        <KeyRound size={16} />
      </Link>
    );
  }
  return (
    <>
      <Menu
        narrow
        trigger={
          <Button
            icon={FolderLock}
            aria-label={`Project: ${grant.project}`}
            className="max-lg:w-7 max-lg:px-0 touch:border-0 lg:ml-1"
          >
            <span className="max-w-36 truncate max-lg:hidden">{grant.project}</span>
            <ChevronDown size={14} className="text-muted max-lg:hidden" />
          </Button>
        }
      >
        <DropdownMenu.Label className="caption px-2 py-1">Projects</DropdownMenu.Label>
        {grants
          .toSorted((a, b) => a.project.localeCompare(b.project))
          .map(({ project, role, keyId }) => {
            const current = project === grant.project;
            return (
              <MenuItem
                key={keyId}
                title={project}
                aria-current={current}
                onSelect={() => current || openProject(project, href)}
              >
                <Label icon={current ? Check : undefined}>{project}</Label> <MenuHint>{role}</MenuHint>
              </MenuItem>
            );
          })}
        <MenuItem onSelect={() => setAdding(true)}>
          <Label icon={Plus}>Add a project…</Label>
        </MenuItem>
        <DropdownMenu.Separator className="-mx-1 my-1 border-t" />
        <IfMay right="manage">
          <MenuItem asChild>
            <Link href="/keys" prefetch={false}>
              <Label icon={KeyRound}>Keys</Label>
            </Link>
          </MenuItem>
        </IfMay>
        <MenuItem
          onSelect={(event) => {
            // The menu stays open, so that it can show an error.
            event.preventDefault();
            signOut.mutate();
          }}
        >
          <Label icon={LogOut}>Sign out of {grant.project}</Label>
        </MenuItem>
        <div className="px-2">
          <InlineError error={signOut.error} />
        </div>
      </Menu>
      <Dialog
        open={adding}
        onOpenChange={setAdding}
        title="Add a project"
        description="Paste one of its keys. You stay signed in to the others."
      >
        <SignInForm href={href} />
        <p className="mt-4 text-muted text-xs/5">
          A new project begins with its first key. On the server:
          <code className="block font-mono text-ink">turnreel keys create --project NAME --role admin</code>
        </p>
      </Dialog>
    </>
  );
}
