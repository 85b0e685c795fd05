// Form controls. Each has a label; `hideLabel` leaves it to screen readers.
import { type ReactNode, useId } from 'react';
import { TextField as AriaTextField, Input, Label, Text, TextArea, type TextFieldProps } from 'react-aria-components';

type Labelled = { label: string; hideLabel?: boolean; hint?: string };

type TextProps = Labelled &
  Omit<TextFieldProps, 'className'> & {
    placeholder?: string;
    rows?: number;
    className?: string;
    /** Where its panel takes the focus. */
    isHome?: boolean;
    /** Values to choose from. Any other may be typed too. */
    offers?: readonly string[];
  };

/** With `rows`, it takes several lines. */
export function TextField(props: TextProps) {
  const { label, hideLabel, hint, placeholder, rows, className = '', isHome, offers, ...rest } = props;
  const listId = useId();
  return (
    <AriaTextField {...rest} className={`field ${className}`}>
      <Label className={hideLabel ? 'visually-hidden' : 'field-label'}>{label}</Label>
      {rows ? (
        <TextArea className="input" rows={rows} placeholder={placeholder} />
      ) : (
        <Input className="input" placeholder={placeholder} data-home={isHome} list={offers && listId} />
      )}
      {offers && (
        <datalist id={listId}>
          {offers.map((offer) => (
            <option key={offer} value={offer} />
          ))}
        </datalist>
      )}
      {hint && (
        <Text slot="description" className="muted">
          {hint}
        </Text>
      )}
    </AriaTextField>
  );
}

type SelectProps<Value> = Labelled & {
  value: Value;
  options: readonly { value: Value; label: string }[];
  onChange(value: Value): void;
  /** For toolbars: no frame. */
  quiet?: boolean;
  disabled?: boolean;
};

export function Select<Value extends string>(props: SelectProps<Value>) {
  const { label, hideLabel, hint, value, options, onChange, quiet, disabled } = props;
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id} className={hideLabel ? 'visually-hidden' : 'field-label'}>
        {label}
      </label>
      <select
        id={id}
        className={quiet ? 'input quiet' : 'input'}
        title={hideLabel ? (hint ?? label) : undefined}
        value={value}
        disabled={disabled}
        onChange={(event) => onChange(event.target.value as Value)}
      >
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
      {hint && !hideLabel && <span className="muted">{hint}</span>}
    </div>
  );
}

type CheckboxProps = {
  checked: boolean;
  onChange(checked: boolean): void;
  disabled?: boolean;
  /** For one without children. */
  label?: string;
  children?: ReactNode;
};

export function Checkbox({ checked, onChange, disabled, label, children }: CheckboxProps) {
  return (
    <label className="checkbox">
      <input
        type="checkbox"
        aria-label={label}
        checked={checked}
        disabled={disabled}
        onChange={(event) => onChange(event.target.checked)}
      />
      {children}
    </label>
  );
}
