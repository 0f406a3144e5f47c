import type { ReactNode } from 'react';

export function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="flex flex-col gap-1.5 px-4 py-3">
      <h3 className="font-semibold text-xs">{title}</h3>
      {children}
    </section>
  );
}
