import type { KindInfo, Place } from "../api.ts";
import { capitalised, stemOf } from "../format.ts";
import { useSession } from "../session.tsx";

/** Strokes on a square of 16. Errands have none. */
const ICONS: Partial<Record<KindInfo["group"], string>> = {
  meals: "M3 2v3.5a2 2 0 0 0 4 0V2M5 2v12M12.5 14V2C10.5 3 10 6 10 9h2.5",
  snacks:
    "M2.5 6h9v4a3.5 3.5 0 0 1-3.5 3.5H6A3.5 3.5 0 0 1 2.5 10zM11.5 7h1a2 2 0 0 1 0 4h-1M5.5 2v1.5M8.5 2v1.5",
  nightlife: "M2.5 2.5h11L8 9zM8 9v5M5 14h6",
  exhibits: "M2 6l6-4 6 4zM4 8.5v3M8 8.5v3M12 8.5v3M2 14h12",
  shows: "M6 12V3.5L13 2v8.5M6 12a1.75 1.75 0 1 1 0-.1M13 10.5a1.75 1.75 0 1 1 0-.1",
  sights: "M2 5h3l1-2h4l1 2h3v8H2zM10 8.8a2 2 0 1 1 0-.1",
  outdoors: "M8 2l3.5 4.5H10l3 4.5H3l3-4.5H4.5zM8 11v3",
  leisure: "M4 14V2.5h9l-2 3 2 3H4",
  shopping: "M3.5 5.5h9L13 14H3zM6 7.5V4a2 2 0 0 1 4 0v3.5",
};

/** A lone category says more than a kind, as "Thai" does. The first of several may say as little as "Food". */
function labelOf({ categories }: Place, kind: KindInfo | undefined): string {
  const category = capitalised(categories.at(0)?.replaceAll("_", " ") ?? "");
  if (!kind) return category;
  return categories.length === 1 && stemOf(category) !== stemOf(kind.label) ? category : kind.label;
}

/** What sort of place it is. */
export function Sort({ place }: { place: Place }) {
  const kind = useSession().kinds.find((each) => each.kind === place.kind);
  const label = labelOf(place, kind);
  const icon = kind && ICONS[kind.group];
  if (!label) return null;
  return (
    <span>
      {icon && (
        <svg class={`sort ${kind.group}`} viewBox="0 0 16 16" aria-hidden="true">
          <path d={icon} />
        </svg>
      )}
      {label}
    </span>
  );
}
