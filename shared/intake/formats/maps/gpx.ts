import { xmlItems } from "../xml.ts";
import { descriptionIn } from "./balloon.ts";
import { featureOf, fieldSetter, type MapContext, type MarkFields } from "./marks.ts";

const FIELDS = ["name", "cmt", "desc", "type", "keywords", "sym"];

/** A GPX file's waypoints. Its tracks stream past without being kept. */
export const waypoints = (text: AsyncIterable<string>, { name: fileName, note, countMark }: MapContext) =>
  xmlItems<object>({ name: fileName, format: "GPX" }, text, (emit) => {
    let waypoint: { coordinates: unknown[]; fields: MarkFields } | undefined;
    return {
      open(path, { lat, lon, href }) {
        const name = path[path.length - 1];
        if (name === "trk" || name === "rte") note("tracks and routes were not read, only waypoints");
        if (name === "wpt") {
          countMark();
          waypoint = { coordinates: [lon, lat], fields: new Map() };
        }
        if (!waypoint || path.at(-2) !== "wpt") return;
        if (name === "link" && !waypoint.fields.has("website")) waypoint.fields.set("website", href);
        if (FIELDS.includes(name)) return fieldSetter(fileName, waypoint.fields, name);
      },
      close(name) {
        if (name !== "wpt" || !waypoint) return;
        const { coordinates, fields } = waypoint;
        fields.set("description", descriptionIn(fields.get("desc")?.toString())).delete("desc");
        emit(featureOf({ type: "Point", coordinates }, fields));
        waypoint = undefined;
      },
    };
  });
