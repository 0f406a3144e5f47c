import { Suspense } from 'react';
import { SessionsPage } from './list/sessions-page.tsx';

export default function Page() {
  return (
    <Suspense>
      <SessionsPage />
    </Suspense>
  );
}
