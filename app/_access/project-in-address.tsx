import { useSearchParams } from 'next/navigation';
import { useEffect } from 'react';

/** Keeps the project in the address bar, whichever link led here, so that the address can be passed on. */
export function ProjectInAddress({ project }: { project: string }) {
  const search = useSearchParams();
  useEffect(() => {
    if (search.has('project')) return;
    const address = new URL(window.location.href);
    address.searchParams.set('project', project);
    window.history.replaceState(null, '', address);
  }, [search, project]);
  return null;
}
