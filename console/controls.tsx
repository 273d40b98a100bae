import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { explain, isRefusal } from "./api.ts";
import { type Progress, useWhenChanged } from "./requests.ts";

export interface Parent {
  children?: ComponentChildren;
}

export function Button({ children, ...properties }: preact.ComponentProps<"button">) {
  return (
    <button type="button" {...properties}>
      {children}
    </button>
  );
}

export function Field({ label, children }: Parent & { label: string }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

interface TypedFieldProps {
  label: string;
  type: "date" | "time" | "datetime-local";
  value: string;
  onChange(value: string): void;
}

/** Follows `value` when that changes, as after Back, and neither reports nor overwrites what is half typed. */
export function TypedField({ label, value, onChange, type }: TypedFieldProps) {
  const input = useRef<HTMLInputElement>(null);
  function show(): void {
    if (input.current && input.current.value !== value) input.current.value = value;
  }
  useWhenChanged(show, [value]);
  return (
    <Field label={label}>
      <input
        ref={input}
        type={type as "date"}
        onChange={({ currentTarget }) => currentTarget.value && onChange(currentTarget.value)}
        onBlur={show}
      />
    </Field>
  );
}

interface CheckboxProps extends Parent {
  checked: boolean;
  disabled?: boolean;
  onChange(checked: boolean): void;
}

export function Checkbox({ children, onChange, ...state }: CheckboxProps) {
  return (
    <label class="checkbox">
      <input type="checkbox" {...state} onChange={(event) => onChange(event.currentTarget.checked)} />
      <span>{children}</span>
    </label>
  );
}

interface SelectProps<Value> {
  label: string;
  values: readonly Value[];
  value: Value;
  onChange(value: Value): void;
  describe?(value: Value): string;
}

/** A value that came from the address is shown even if it is not one of `values`. */
export function Select<Value extends string | number>(props: SelectProps<Value>) {
  const { label, value, onChange, describe = String } = props;
  const values = props.values.includes(value) ? props.values : [...props.values, value];
  return (
    <Field label={label}>
      <select value={value} onChange={(event) => onChange(values[event.currentTarget.selectedIndex])}>
        {values.map((each) => (
          <option key={each} value={each}>
            {describe(each)}
          </option>
        ))}
      </select>
    </Field>
  );
}

export const Notice = ({ children }: Parent) => <p class="notice">{children}</p>;

export const Failure = ({ children }: Parent) => (
  <p class="notice failure" role="alert">
    {children}
  </p>
);

/** Says that a request has failed or is slow. `waiting` is for where there is nothing else to show meanwhile. */
export function Status({ of, waiting }: { of: Progress; waiting?: string | false }) {
  const again = <Button onClick={of.retry}>Try again</Button>;
  if (of.state === "failed") {
    return (
      <Failure>
        {explain(of.error)} {!isRefusal(of.error) && again}
      </Failure>
    );
  }
  if (of.state === "slow") {
    return (
      <p class="notice" role="status">
        The city is slow to answer. Still waiting… {again}
      </p>
    );
  }
  return of.state === "waiting" && waiting ? <p class="hint waiting">{waiting}</p> : null;
}

interface TableProps<Row> {
  label: string;
  rows: readonly Row[];
  columns: [heading: string, describe: (row: Row) => ComponentChildren][];
}

/** On a narrow screen each row becomes a block, in which a cell shows its own heading. */
export function Table<Row>({ label, rows, columns }: TableProps<Row>) {
  if (rows.length === 0) return null;
  return (
    <table aria-label={label}>
      <thead>
        <tr>
          {columns.map(([heading]) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={index}>
            {columns.map(([heading, describe]) => (
              <td key={heading} data-label={heading}>
                {describe(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
