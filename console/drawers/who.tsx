import { Button, Checkbox, Field, Select, Status } from "../controls.tsx";
import { countOf } from "../format.ts";
import { DIETS, PRICES, partyOf } from "../request-fields.ts";
import { type Person, useSession } from "../session.tsx";
import { Interests } from "./interests.tsx";

const MAX_COMPANIONS = 7;

export function WhoPanel() {
  const { question, ask, taste, changeTaste } = useSession();
  const { companions } = taste;
  const diets: string[] = partyOf(question).diet ?? [];
  const flag = (name: "children" | "wheelchair") => ({
    checked: question[name] !== "",
    onChange: (isOn: boolean) => ask({ [name]: isOn ? "yes" : "" }),
  });
  const toggle = (diet: string) =>
    ask({ diet: String(diets.includes(diet) ? diets.filter((other) => other !== diet) : [...diets, diet]) });
  const change = (index: number, changes: Partial<Person>) =>
    changeTaste({ companions: companions.with(index, { ...companions[index], ...changes }) });
  return (
    <>
      <div>
        <p class="hint">Places known not to suit are left out, and those known to suit come first.</p>
        <Checkbox {...flag("children")}>With children</Checkbox>
        <Checkbox {...flag("wheelchair")}>With a wheelchair</Checkbox>
      </div>
      <div class="chips">
        <h3>Food</h3>
        {Object.entries(DIETS).map(([diet, label]) => (
          <Button key={diet} class="toggle" aria-pressed={diets.includes(diet)} onClick={() => toggle(diet)}>
            {label}
          </Button>
        ))}
      </div>
      <Select
        label="Price of food and drink"
        values={["", "1", "2", "3"]}
        value={question.maxPrice}
        describe={(level) => PRICES[Number(level)] ?? PRICES[0]}
        onChange={(maxPrice) => ask({ maxPrice })}
      />
      <UserField
        label="Answer for a stored user"
        value={taste.userId}
        onInput={(userId) => changeTaste({ userId })}
      />
      {companions.map(({ userId, interests }, index) => (
        <fieldset key={index} class="group" aria-label={`Companion ${index + 1}`}>
          <div class="heading">
            <h3>Companion {index + 1} likes</h3>
            <Button
              class="icon close"
              aria-label={`Remove companion ${index + 1}`}
              onClick={() => changeTaste({ companions: companions.toSpliced(index, 1) })}
            />
          </div>
          <Interests chosen={interests} onChange={(chosen) => change(index, { interests: chosen })} />
          <UserField
            label="Their user id, if they have one"
            value={userId}
            onInput={(id) => change(index, { userId: id })}
          />
        </fieldset>
      ))}
      {companions.length < MAX_COMPANIONS && (
        <Button onClick={() => changeTaste({ companions: [...companions, { userId: "", interests: {} }] })}>
          Add a companion with other tastes
        </Button>
      )}
    </>
  );
}

function UserField({ label, value, onInput }: { label: string; value: string; onInput(id: string): void }) {
  if (useSession().role === "public") return null;
  return (
    <Field label={label}>
      <input
        placeholder="User id"
        autocapitalize="off"
        spellcheck={false}
        value={value}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </Field>
  );
}

/** Always in view, since a stored user changes every answer, and saving writes to their record. */
export function StoredUserBar() {
  const { user, role, changeTaste } = useSession();
  const { id, record, progress } = user;
  if (!id || role === "public") return id ? <Status of={progress} /> : null;
  const size = (byPlace: object) => Object.keys(byPlace).length;
  return (
    <div class={record === null ? "notice stored-user failure" : "notice stored-user"}>
      <span>
        {record === null ? "Nothing is stored for the user" : "Answering for the user"} “<bdi>{id}</bdi>”
        {record &&
          `: ${countOf(size(record.ratings), "rating")}, ${countOf(size(record.visits), "place")} visited`}
        .{record === null && " Check the id. Until then, what you save stays in this browser."}
      </span>
      <Status of={progress} />
      <Button class="quiet" onClick={() => changeTaste({ userId: "" })}>
        Stop
      </Button>
    </div>
  );
}
