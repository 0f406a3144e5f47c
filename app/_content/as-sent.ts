import { createContext } from 'react';

/** The reader wants every text exactly as it was sent: no Markdown, no tree, no drawn plan. */
export const AsSent = createContext(false);
