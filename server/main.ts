import { TurnreelError } from '../lib/errors.ts';
import { program } from './program.ts';

program.parseAsync().catch((error) => {
  if (!(error instanceof TurnreelError)) throw error;
  console.error(`turnreel: ${error.message}`);
  process.exit(1);
});
