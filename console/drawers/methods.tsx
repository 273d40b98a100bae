import type { MethodChoice } from "../address.ts";
import { Checkbox, Select } from "../controls.tsx";
import { useSession } from "../session.tsx";

type Method = NonNullable<MethodChoice["method"]>;

const DEFAULTS = CHOICES.neighbourDefaults;
const ABOUT: Record<Method, string> = {
  auto: "learnt from this city",
  lists: "listed together",
  neighbours: "similar people",
  popular: "best known",
};
const NEIGHBOUR_COUNTS = [5, 10, 20, 50, 100, 200, 300];

export function Methods() {
  const { question, ask } = useSession();
  const { method, compare } = question;
  return (
    <>
      <p class="hint">Auto suits most uses. The others are classic methods, for study and comparison.</p>
      <MethodPicker label="Method A" choice={method} onChange={(choice) => ask({ method: choice })} />
      <Checkbox
        checked={compare !== null}
        onChange={(isOn) => ask({ compare: isOn ? { method: "lists" } : null })}
      >
        Compare with another method
      </Checkbox>
      {compare && (
        <MethodPicker label="Method B" choice={compare} onChange={(choice) => ask({ compare: choice })} />
      )}
    </>
  );
}

interface PickerProps {
  choice: MethodChoice;
  onChange(choice: MethodChoice): void;
}

function MethodPicker({ label, choice, onChange }: PickerProps & { label: string }) {
  const { role } = useSession();
  const methods = (Object.keys(ABOUT) as Method[]).filter(
    (name) => role !== "public" || name !== "neighbours",
  );
  const change = (changes: MethodChoice) => onChange({ ...choice, ...changes });
  return (
    <fieldset class="group" aria-label={label}>
      <Select
        label="Method"
        values={methods}
        value={choice.method ?? "auto"}
        describe={(name) => `${name}: ${ABOUT[name] ?? "unknown"}`}
        onChange={(method) => onChange({ method })}
      />
      {choice.method === "lists" && <ListOptions choice={choice} onChange={change} />}
      {choice.method === "neighbours" && <NeighbourOptions choice={choice} onChange={change} />}
    </fieldset>
  );
}

const ListOptions = ({ choice: { similarity = "cosine", order = "best" }, onChange }: PickerProps) => (
  <div class="fields">
    <Select
      label="Similarity"
      values={CHOICES.similarities}
      value={similarity}
      onChange={(value) => onChange({ similarity: value })}
    />
    <Select
      label="Order"
      values={["best", "worst"] as const}
      value={order}
      onChange={(value) => onChange({ order: value })}
    />
  </div>
);

function NeighbourOptions({ choice, onChange }: PickerProps) {
  const { strategy, k, preferences } = { ...DEFAULTS, ...choice };
  const levels = Object.hasOwn(CHOICES.levels, strategy) ? CHOICES.levels[strategy] : [];
  return (
    <div class="fields">
      <Select
        label="Strategy"
        values={CHOICES.strategies}
        value={strategy}
        onChange={(value) => onChange({ strategy: value, level: CHOICES.levels[value].at(0) })}
      />
      {levels.length > 0 && (
        <Select
          label="Level"
          values={levels}
          value={choice.level ?? levels[0]}
          onChange={(level) => onChange({ level })}
        />
      )}
      <Select
        label="Neighbours"
        values={NEIGHBOUR_COUNTS}
        value={k}
        onChange={(value) => onChange({ k: value })}
      />
      <Select
        label="Preferences"
        values={CHOICES.preferences}
        value={preferences}
        onChange={(value) => onChange({ preferences: value })}
      />
    </div>
  );
}
