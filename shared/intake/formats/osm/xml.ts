import { assertAtMost, type InputFile, IntakeError } from "../../input-file.ts";
import { textPieces } from "../text.ts";
import { type XmlAttributes, xmlItems } from "../xml.ts";
import type { ElementReader, ElementType, OsmElement, OsmPoint } from "./elements.ts";

// https://wiki.openstreetmap.org/wiki/OSM_XML, with the centres, bounds and shapes that Overpass adds.

/** OpenStreetMap allows a relation 32,000 members, and Overpass may add each one's corners. */
const PARTS_PER_ELEMENT = 1_000_000;

const pointOf = ({ lat, lon }: XmlAttributes): OsmPoint | undefined =>
  lat === undefined ? undefined : { lat: Number(lat), lon: Number(lon) };

function addPart(element: OsmElement, name: string, attributes: XmlAttributes): void {
  const { k, v, type = "", ref, role, minlat, minlon, maxlat, maxlon } = attributes;
  const point = pointOf(attributes);
  if (name === "tag" && k && v) element.tags = Object.assign(element.tags ?? {}, { [k]: v });
  else if (name === "center") element.center = point;
  else if (name === "member") element.members?.push({ type, ref: Number(ref), role });
  else if (name === "bounds" && minlat && minlon && maxlat && maxlon)
    element.bounds = { minlat: +minlat, minlon: +minlon, maxlat: +maxlat, maxlon: +maxlon };
  else if (name === "nd") {
    element.nodes?.push(Number(ref));
    if (!point) return;
    const owner = element.members?.at(-1) ?? element;
    owner.geometry ??= [];
    owner.geometry.push(point);
  }
}

export function xmlReader(file: InputFile, encoding?: string): ElementReader {
  return (...wanted) =>
    xmlItems<OsmElement>(
      { name: file.name, format: "OpenStreetMap XML" },
      textPieces(file, encoding),
      (emit) => {
        let element: OsmElement | undefined;
        let parts = 0;
        return {
          open(path, attributes) {
            const name = path[path.length - 1];
            if (path[0] !== "osm")
              throw new IntakeError(file.name, "is not OpenStreetMap XML, which starts with <osm>");
            if (element) {
              assertAtMost(file.name, ++parts, PARTS_PER_ELEMENT, "an element may have at most N parts");
              addPart(element, name, attributes);
              return;
            }
            const type = name as ElementType;
            // JOSM keeps what its user has deleted, and marks it.
            if (!wanted.includes(type) || attributes.action === "delete" || attributes.visible === "false")
              return;
            parts = 0;
            element = { type, id: Number(attributes.id), ...pointOf(attributes) };
            if (type === "way") element.nodes = [];
            if (type === "relation") element.members = [];
          },
          close(name) {
            if (name !== element?.type) return;
            emit(element);
            element = undefined;
          },
        };
      },
    );
}
