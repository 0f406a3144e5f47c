/** Where a person can give Turnreel a file. */
export const PLACES = ['viewer', 'command', 'http'] as const;
export type Place = (typeof PLACES)[number];

interface Advice {
  unpack: string;
  addSessionId: string;
  exportEvents: string;
  nameExperiment: string;
}

/** Each cure, in the words of each place. */
export const ADVICE: Record<Place, Advice> = {
  viewer: {
    unpack: 'Unpack it, and drop the files that it holds.',
    addSessionId: 'Add a "session_id" to each record.',
    exportEvents: 'Choose Events in the Export menu, and import that file.',
    nameExperiment: 'To rename it, run "turnreel import FILE --experiment NAME".',
  },
  command: {
    unpack: 'Unpack it, and import the folder or file that comes out.',
    addSessionId: 'Add a "session_id" to each record.',
    exportEvents: 'Import what "turnreel export --format events" writes.',
    nameExperiment: 'To rename it, import the file again with --experiment NAME.',
  },
  http: {
    unpack: 'Unpack it, and send each file that it holds.',
    addSessionId: 'Add a "session_id" to each record, or put ?session_id= in the address.',
    exportEvents: 'Import what /api/export?format=events gives.',
    nameExperiment: 'To rename it, send the file again with ?experiment=NAME.',
  },
};
