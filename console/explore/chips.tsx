import { Button, Notice } from "../controls.tsx";
import { DIETS, PRICES } from "../drawers/who.tsx";
import { capitalised, clockOf, formatDay, formatDistance, inWords, listOf, splitName } from "../format.ts";
import { onlyId } from "../own-places.ts";
import { useCurrent } from "../places/current.ts";
import { attributeLabel } from "../places/details.tsx";
import { useSession } from "../session.tsx";
import type { Wish } from "./recommendations.ts";
import { keyOf, type Part } from "./wish.ts";

const NEUTRAL_RATING = 3;
const USUAL_NOVELTY = 0.5;
const PARTY: Record<string, string> = {
  ...DIETS,
  children: "With children",
  wheelchair: "Wheelchair access",
};

function conditionText(name: string, condition: unknown): string {
  const { min, max } = condition as { min?: number; max?: number };
  if ((min ?? max) !== undefined) return `${attributeLabel(name)}: ${min ?? 0} to ${max ?? "any"}`;
  const values = [condition].flat().map(String);
  if (values.includes("yes") || values.includes("true")) return attributeLabel(name);
  return values.includes("no")
    ? `No ${inWords(name)}`
    : `${attributeLabel(name)}: ${inWords(values.join(" or "))}`;
}

/** `wordFor` names a kind, a taste or a place. */
function labelOf({ field, name = "", value }: Part, wordFor: (id: unknown) => string): string {
  const isHigh = Number(value) > NEUTRAL_RATING;
  const [first, ...others] = [value].flat();
  switch (field) {
    case "excludeKinds":
    case "excludeTastes":
      return `No ${wordFor(value).toLowerCase()}`;
    case "party":
      return name === "maxPrice"
        ? (PRICES[Number(value)] ?? PRICES[0])
        : (PARTY[name] ?? PARTY[String(value)]);
    case "where":
      return conditionText(name, value);
    case "near": {
      const { radiusMeters } = value as { radiusMeters?: number };
      return radiusMeters ? `Within ${formatDistance(radiusMeters)}` : "With distances";
    }
    case "awayFrom":
      return others.length === 0 ? "Outside that area" : "Outside those areas";
    case "openAt": {
      const time = String(value);
      return time === "now" ? "Open now" : `Open ${formatDay(time, { weekday: "short" })} ${clockOf(time)}`;
    }
    case "minRating":
      return `Rated ${value} or more`;
    case "minPrice":
      return value === 1 ? "Price known" : "Upmarket";
    case "indoors":
      return value ? "Indoors" : "Outdoors";
    case "candidates":
      return others.length === 0 ? wordFor(first) : `${others.length + 1} matching places`;
    case "exclude":
      return `Not ${wordFor(others.at(-1) ?? first)}`;
    case "ratings":
      return `${isHigh ? "Like" : "Unlike"} ${wordFor(name)}`;
    case "interests":
      return `${isHigh ? "More" : "Less"}: ${wordFor(name).toLowerCase()}`;
    case "novelty":
      return Number(value) > USUAL_NOVELTY ? "Discoveries" : "Safe bets";
    case "includeSeen":
      return "Also where you have been";
    default:
      return capitalised(wordFor(first)) + (others.length > 0 ? ` and ${others.length} more kinds` : "");
  }
}

const placeIdsIn = ({ field, name, value }: Part) =>
  field === "ratings" ? [name] : field === "candidates" || field === "exclude" ? [[value].flat().at(-1)] : [];

/** What the city made of the wish. Pressing a chip drops that part of it. */
export function WishChips({ wish: { parts, ignored, notes } }: { wish: Wish }) {
  const { question, ask, interests, kinds } = useSession();
  const { places } = useCurrent(parts.flatMap(placeIdsIn).map((id) => onlyId(String(id))));
  const words = new Map<unknown, string>([
    ...kinds.map(({ kind, label }) => [kind, label] as const),
    ...interests.map(({ interest, label }) => [interest, label] as const),
    ...places.map((place) => [place.placeId, splitName(place).short] as const),
  ]);
  const drop = (part: Part) =>
    ask(parts.length > 1 ? { dropped: [...question.dropped, keyOf(part)] } : { q: "", dropped: [] }, "push");
  return (
    <div class="group wish">
      <fieldset class="chips" aria-label="Your wish">
        {parts.map((part) => {
          const label = labelOf(part, (id) => words.get(id) ?? inWords(String(id)));
          return (
            <Button
              key={keyOf(part)}
              class="removable"
              aria-label={`Remove: ${label}`}
              onClick={() => drop(part)}
            >
              {label}
            </Button>
          );
        })}
      </fieldset>
      {ignored.length > 0 && <p class="hint">Not used: {listOf(ignored.map((word) => `“${word}”`))}.</p>}
      {notes.length > 0 && <Notice>{notes.join(" ")}</Notice>}
    </div>
  );
}
