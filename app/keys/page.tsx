import type { Metadata } from 'next';
import { KeysPage } from './keys-page.tsx';

export const metadata: Metadata = { title: 'Keys' };

export default function Page() {
  return <KeysPage />;
}
