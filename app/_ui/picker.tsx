import { ChevronDown } from 'lucide-react';

interface PickerProps {
  label: string;
  options: { value: string; label: string }[];
  chosen: string;
  onChoose: (value: string) => void;
  onFocus?: () => void;
}

export function Picker({ label, options, chosen, onChoose, onFocus }: PickerProps) {
  const isListed = options.some(({ value }) => value === chosen);
  return (
    <div className="relative flex min-w-0 items-center max-sm:grow max-sm:basis-32">
      <select
        aria-label={label}
        value={chosen}
        onChange={(event) => onChoose(event.target.value)}
        onFocus={onFocus}
        className="field w-full appearance-none truncate pr-7 pl-2.5 font-medium sm:min-w-44 sm:max-w-80"
      >
        {!isListed && <option>{chosen}</option>}
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
      <ChevronDown size={14} className="pointer-events-none absolute right-2 text-muted" />
    </div>
  );
}
