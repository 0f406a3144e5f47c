import { Download } from 'lucide-react';
import { inProject, withParams } from '../_api/client.ts';
import { Button } from '../_ui/button.tsx';
import { Menu, MenuHint, MenuItem } from '../_ui/menu.tsx';

const FORMATS = [
  { format: 'ndjson', label: 'NDJSON', hint: 'Whole sessions, one a line' },
  { format: 'csv', label: 'CSV', hint: 'A row of figures a session' },
];

/** Downloads every session that matches, not only the rows that are loaded. */
export function ExportMenu({ q }: { q: string }) {
  return (
    <Menu trigger={<Button icon={Download}>Export</Button>}>
      {FORMATS.map(({ format, label, hint }) => (
        <MenuItem key={format} asChild>
          <a href={inProject(withParams('/api/export', { q, format }))} download={`sessions.${format}`}>
            {label} <MenuHint>{hint}</MenuHint>
          </a>
        </MenuItem>
      ))}
    </Menu>
  );
}
