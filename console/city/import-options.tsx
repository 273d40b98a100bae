import type { InputOf } from "../../client/index.ts";
import { Checkbox, Field, Select } from "../controls.tsx";

export type Options = Omit<InputOf<"startImport">, "files">;

const listIn = (text: string) =>
  text
    .split(",")
    .map((part) => part.trim())
    .filter(Boolean);

const mappingIn = (text: string) =>
  Object.fromEntries(
    listIn(text).map((pair) => {
      const [field, ...path] = pair.split("=");
      return [field.trim(), path.join("=").trim()];
    }),
  );

/** They have the command line's names, by which a report asks for them. */
const TYPED: [name: keyof Options, label: string, example: string, read: (text: string) => unknown][] = [
  ["map", "--map: a field's heading", "name=Title, lat=Y", mappingIn],
  ["attributes", "--attributes: more columns to make public", "floor, tickets", listIn],
  ["columns", "--columns: for a file with no header", "user_id, place_id", listIn],
  ["user", "--user: whose rows they are", "maria", String],
  ["bbox", "--bbox: west, south, east, north", "22.9, 40.58, 23, 40.66", (text) => listIn(text).map(Number)],
  ["encoding", "--encoding", "utf-8", String],
];

export function ImportOptions({ options, onChange }: { options: Options; onChange(changes: Options): void }) {
  return (
    <>
      <Checkbox checked={options.skipInvalid ?? false} onChange={(skipInvalid) => onChange({ skipInvalid })}>
        Store the good rows even if some are bad (--skip-invalid)
      </Checkbox>
      <details>
        <summary>How to read the files</summary>
        <div class="options">
          <Select
            label="--as: what the files hold"
            values={["", ...CHOICES.tables] as const}
            value={options.as ?? ""}
            describe={(table) => table || "as they show"}
            onChange={(table) => onChange({ as: table || undefined })}
          />
          <Select
            label="--date-order: for dates such as 01/02/2024"
            values={["", ...CHOICES.dateOrders] as const}
            value={options.dateOrder ?? ""}
            describe={(order) => order || "as they show"}
            onChange={(order) => onChange({ dateOrder: order || undefined })}
          />
          {TYPED.map(([name, label, example, read]) => (
            <Field key={name} label={label}>
              <input
                placeholder={example}
                autocapitalize="off"
                onInput={({ currentTarget: { value } }) =>
                  onChange({ [name]: value.trim() ? read(value.trim()) : undefined })
                }
              />
            </Field>
          ))}
        </div>
      </details>
    </>
  );
}
