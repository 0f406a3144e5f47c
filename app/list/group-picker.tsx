import { useQuery } from '@tanstack/react-query';
import clsx from 'clsx';
import { ChevronDown } from 'lucide-react';
import { FIELD_NAMES, FIELDS, type FieldInfo } from '../../lib/query/fields.ts';
import { keyedFieldsQuery } from '../_api/groups.ts';
import { Menu, MenuHint, MenuItem } from '../_ui/menu.tsx';

/** One click away; the other fields are in a menu. */
export const COMMON_GROUPINGS = new Map([
  ['lastTool', 'Last tool'],
  ['failedTool', 'Failed tool'],
  ['finding', 'Finding'],
  ['agent', 'Agent'],
  ['model', 'Model'],
]);

const CHOICE =
  'touch-target flex h-6 shrink-0 items-center justify-center gap-1 whitespace-nowrap rounded px-2 font-medium';
const look = (chosen: boolean) => clsx(CHOICE, chosen ? 'bg-accent-tint text-accent' : 'text-muted hover:text-ink');

interface GroupPickerProps {
  /** Empty for no grouping. */
  by: string;
  onChange: (by: string) => void;
}

function OtherFields({ onChange }: Pick<GroupPickerProps, 'onChange'>) {
  const { data: keyedFields = [] } = useQuery(keyedFieldsQuery);
  return FIELD_NAMES.flatMap((field) => {
    const { keyed, description }: FieldInfo = FIELDS[field];
    const names = keyed ? keyedFields.filter((name) => name.startsWith(`${field}.`)) : [field];
    return names
      .filter((name) => !COMMON_GROUPINGS.has(name))
      .map((name) => (
        <MenuItem key={name} textValue={name} onSelect={() => onChange(name)}>
          <span className="truncate font-mono">{name}</span> <MenuHint>{description}</MenuHint>
        </MenuItem>
      ));
  });
}

export function GroupPicker({ by, onChange }: GroupPickerProps) {
  const other = by !== '' && !COMMON_GROUPINGS.has(by);
  return (
    <fieldset
      aria-label="Group by"
      className="flex min-w-0 items-center gap-2 overflow-x-auto [scrollbar-width:none] max-lg:-mx-4 max-lg:px-4"
    >
      <span className="caption shrink-0">Group by</span>
      <div className="flex rounded-md border bg-surface p-px">
        {[['', 'None'] as const, ...COMMON_GROUPINGS].map(([name, label]) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === by}
            onClick={() => onChange(name)}
            className={look(name === by)}
          >
            {label}
          </button>
        ))}
        <Menu
          trigger={
            <button type="button" className={look(other)}>
              <span className="max-w-40 truncate">{other ? by : 'Other'}</span>
              <ChevronDown size={14} />
            </button>
          }
        >
          <OtherFields onChange={onChange} />
        </Menu>
      </div>
    </fieldset>
  );
}
