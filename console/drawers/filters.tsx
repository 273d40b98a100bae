import { isAboutNow, NO_FILTERS } from "../address.ts";
import { Button, Checkbox, Field, Notice, type Parent, Select, Status, TypedField } from "../controls.tsx";
import { attributeLabel, formatCount, formatDistance, inWords, localTime } from "../format.ts";
import { filtersOf, hasAny } from "../request-fields.ts";
import { useAnswer } from "../requests.ts";
import { useSession } from "../session.tsx";

const OPEN_CHOICES: Record<string, string> = { "": "Any time", now: "Open now", at: "Open at…" };

/** The two filters that are always in reach. */
export function QuickFilters() {
  const { question, ask, kinds, timeZone } = useSession();
  const labels = new Map<string, string>(kinds.map(({ kind, label }) => [kind, label]));
  const isAtTime = !isAboutNow(question);
  const present = kinds.filter(({ places }) => places > 0).sort((a, b) => a.label.localeCompare(b.label));
  return (
    <>
      <Select
        label="Kind"
        values={["", ...present.map(({ kind }) => kind)]}
        value={question.kind}
        describe={(kind) => labels.get(kind) ?? (kind || "Every kind")}
        onChange={(kind) => ask({ kind })}
      />
      <Select
        label="Open"
        values={Object.keys(OPEN_CHOICES)}
        value={isAtTime ? "at" : question.open}
        describe={(choice) => OPEN_CHOICES[choice]}
        onChange={(choice) => ask({ open: choice === "at" ? localTime(timeZone) : choice })}
      />
      {isAtTime && (
        <TypedField
          label="Local time"
          type="datetime-local"
          value={question.open}
          onChange={(open) => ask({ open })}
        />
      )}
    </>
  );
}

export function Filters() {
  return (
    <>
      <CategoryFilter />
      <RadiusFilter />
      <AttributeFilters />
      <ClearFilters />
    </>
  );
}

export function ClearFilters() {
  const { question, ask } = useSession();
  return hasAny(filtersOf(question)) && <Button onClick={() => ask(NO_FILTERS)}>Clear filters</Button>;
}

/** The children begin its sentence. */
export function NothingFound({ children }: Parent) {
  if (!hasAny(filtersOf(useSession().question))) return <Notice>{children}.</Notice>;
  return (
    <Notice>
      {children} with these filters. <ClearFilters />
    </Notice>
  );
}

/** Many cities know the hours of few places, so "open now" says what it leaves out. */
export function UnknownHours() {
  const { question, ask } = useSession();
  if (!question.open) return null;
  return (
    <Checkbox checked={question.hours !== ""} onChange={(isKept) => ask({ hours: isKept ? "unknown" : "" })}>
      Also places whose hours are unknown
    </Checkbox>
  );
}

function CategoryFilter() {
  const { client, question, ask } = useSession();
  const categories = useAnswer(() => client.listCategories(), []);
  const counts = new Map(categories.answer?.items.map(({ name, places }) => [name, places]));
  return (
    <>
      <Select
        label="Category"
        values={["", ...[...counts.keys()].sort((a, b) => a.localeCompare(b))]}
        value={question.category}
        describe={(name) => (name ? `${inWords(name)} (${formatCount(counts.get(name) ?? 0)})` : "Any")}
        onChange={(category) => ask({ category })}
      />
      <Status of={categories} />
    </>
  );
}

const RADII_METERS = [100, 200, 300, 500, 800, 1000, 1500, 2000, 3000, 5000, 10_000, 20_000];
const FIRST_RADIUS_METERS = 800;

function RadiusFilter() {
  const { question, ask, centre, taste } = useSession();
  const { circle } = question;
  const start = circle ?? taste.here ?? centre;
  if (!start) return null;
  const draw = (radiusMeters: number) => ask({ circle: { ...start, radiusMeters } });
  return (
    <div class="group">
      <Checkbox
        checked={circle !== null}
        onChange={(isOn) => (isOn ? draw(FIRST_RADIUS_METERS) : ask({ circle: null }))}
      >
        Within a circle
      </Checkbox>
      {circle && (
        <>
          <Field label={`Radius: ${formatDistance(circle.radiusMeters)}`}>
            <input
              type="range"
              max={RADII_METERS.length - 1}
              value={RADII_METERS.findLastIndex((meters) => meters <= circle.radiusMeters)}
              aria-valuetext={formatDistance(circle.radiusMeters)}
              onInput={(event) => draw(RADII_METERS[event.currentTarget.valueAsNumber])}
            />
          </Field>
          <p class="hint">Drag its centre on the map to move it.</p>
        </>
      )}
    </div>
  );
}

/** OpenStreetMap's names and values, which imports keep. */
const COMMON_NEEDS = [
  ["wheelchair", "yes", "Wheelchair access"],
  ["diet:vegetarian", "yes, only", "Vegetarian food"],
  ["diet:vegan", "yes, only", "Vegan food"],
  ["outdoor_seating", "yes", "Outdoor seating"],
  ["fee", "no", "Free entry"],
];

function AttributeFilters() {
  const { client, question, ask } = useSession();
  const { where } = question;
  // The best-known places show which details this city has.
  const sample = useAnswer(() => client.searchPlaces({ limit: 100 }), []).answer?.items ?? [];
  const known = new Set(sample.flatMap(({ attributes }) => Object.keys(attributes)));
  const chosen = new Map(where);
  const isCommon = (name: string, text: string) =>
    COMMON_NEEDS.some((need) => need[0] === name && need[1] === text);
  const offered = [
    ...COMMON_NEEDS.filter(([name, text]) => known.has(name) || chosen.get(name) === text),
    ...where
      .filter(([name, text]) => !isCommon(name, text))
      .map(([name, text]) => [name, text, `${attributeLabel(name)}: ${text}`]),
  ];

  function set(name: string, text: string | null): void {
    const others = where.filter(([other]) => other !== name);
    ask({ where: text ? [...others, [name, text]] : others });
  }

  function add(event: SubmitEvent & { currentTarget: HTMLFormElement }): void {
    event.preventDefault();
    const [name, text] = [...new FormData(event.currentTarget).values()].map((value) => String(value).trim());
    set(name, text);
    event.currentTarget.reset();
  }

  return (
    <div class="group">
      <h3>Details</h3>
      <div>
        {offered.map(([name, text, label]) => (
          <Checkbox
            key={label}
            checked={chosen.get(name) === text}
            onChange={(isOn) => set(name, isOn ? text : null)}
          >
            {label}
          </Checkbox>
        ))}
      </div>
      <form class="fields" onSubmit={add}>
        <Field label="Attribute">
          <input name="name" list="attributes" required autocapitalize="off" placeholder="price" />
        </Field>
        <Field label="Value">
          <input name="value" required autocapitalize="off" placeholder="<=2" />
        </Field>
        <button type="submit">Add</button>
        <datalist id="attributes">
          {[...known].sort().map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      </form>
      <p class="hint">Commas part the values that will do. A number takes &lt;= or &gt;=.</p>
    </div>
  );
}
