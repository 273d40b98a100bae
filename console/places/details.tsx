import { Fragment } from "preact";
import { useState } from "preact/hooks";
import type { Place } from "../api.ts";
import { Button } from "../controls.tsx";
import { attributeLabel, formatHours, inWords } from "../format.ts";

/** Attributes are users' text, so only a web address is ever followed or loaded: `javascript:` would run. */
function webAddress(text: string): URL | null {
  const address = text.trim().replace(/^www\./i, "https://$&");
  return /^https?:\/\//i.test(address) && URL.canParse(address) ? new URL(address) : null;
}

export function textOf(value: NonNullable<Place["attributes"]>[string] | undefined): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  return Array.isArray(value) ? value.join(", ") : String(value ?? "");
}

const FIRST = [
  "address",
  "hours",
  "website",
  "phone",
  "cuisine",
  "price",
  "fee",
  "wheelchair",
  "wikipedia",
  "categories",
];
/** Keys into other databases, the parts of the address, mappers' notes on a building's shape, and what only the ranking reads. */
const FOR_MACHINES =
  /(^|:)(wikidata|wikimedia_commons|ref|source|check_date)($|:)|^(addr|gnis|roof|building):|^contact:(house|post|street|city)|[_:]id$|^(area_m2|visitMinutes|ele|layer|building|(min|max)_level)$/;
/** Up to this many details are all on show. */
const FEW = 7;
const positionOf = (name: string) => (FIRST.includes(name) ? FIRST.indexOf(name) : FIRST.length);

export function Details({ place: { attributes, openingHours, categories } }: { place: Place }) {
  const { description, image, ...others } = attributes ?? {};
  const photo = webAddress(textOf(image));
  // A map's `tourism=museum` and `historic=yes` only repeat a category.
  const isIdle = (name: string, text: string) =>
    FOR_MACHINES.test(name) ||
    text === "multipolygon" ||
    (!FIRST.includes(name) && categories.includes(text === "yes" ? name : text));
  const rows = [
    ...Object.entries(others).map(([name, value]) => [
      name,
      isIdle(name, textOf(value)) ? "" : textOf(value),
    ]),
    ["hours", formatHours(openingHours ?? "")],
    ["categories", categories.length > 1 ? categories.join(", ").replaceAll("_", " ") : ""],
  ]
    .filter(([, text]) => text !== "")
    .sort(([a], [b]) => positionOf(a) - positionOf(b));
  const shown = rows.length <= FEW ? rows : rows.filter(([name]) => FIRST.includes(name));
  return (
    <>
      {photo?.protocol === "https:" && <Photo address={photo} />}
      {description && <p>{textOf(description)}</p>}
      <Rows rows={shown} />
      {shown.length < rows.length && (
        <details>
          <summary>More details</summary>
          <Rows rows={rows.slice(shown.length)} />
        </details>
      )}
    </>
  );
}

const Rows = ({ rows }: { rows: string[][] }) =>
  rows.length > 0 && (
    <dl class="details">
      {rows.map(([name, text]) => (
        <Fragment key={`${name} ${text}`}>
          <dt>{attributeLabel(name)}</dt>
          <dd>
            <Value name={name} text={text} />
          </dd>
        </Fragment>
      ))}
    </dl>
  );

function Value({ name, text }: { name: string; text: string }) {
  const [, language, title] = (name.endsWith("wikipedia") && /^([a-z-]{2,12}):([^/].*)/.exec(text)) || [];
  const address = webAddress(
    title ? `https://${language}.wikipedia.org/wiki/${encodeURIComponent(title)}` : text,
  );
  if (address) {
    return (
      <a href={address.href} target="_blank" rel="noopener noreferrer">
        {address.host}
      </a>
    );
  }
  if (text === "wlan") return "Wi-Fi";
  if (name === "price" && /^[1-4]$/.test(text)) return `${text} of 4`;
  const isNumber = name === "phone" && /^\+?[\d ()-]+$/.test(text);
  return isNumber ? <a href={`tel:${text.replaceAll(" ", "")}`}>{text}</a> : <bdi>{inWords(text)}</bdi>;
}

/** Loading it tells another host who is looking, so the reader is asked first. */
function Photo({ address }: { address: URL }) {
  const [state, setState] = useState<"hidden" | "shown" | "failed">("hidden");
  if (state === "failed") return <p class="hint">The photo could not be loaded.</p>;
  if (state === "hidden")
    return <Button onClick={() => setState("shown")}>Show the photo from {address.host}</Button>;
  return <img src={address.href} alt="" referrerpolicy="no-referrer" onError={() => setState("failed")} />;
}
