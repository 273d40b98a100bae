/** A place that was kept from an earlier answer may have closed, moved or gone since. */
import { type Client, nullIfMissing, type Place } from "../api.ts";
import { useAnswer, useWhenPast } from "../requests.ts";
import { useSession } from "../session.tsx";

/** The API gives 100 places an answer, and a gateway refuses a much longer address. */
const BATCH = { ids: 100, characters: 6000 };

function batchesOf(ids: string[]): string[][] {
  const batches: string[][] = [];
  let characters = 0;
  for (const id of ids) {
    const size = `&candidates=${encodeURIComponent(id)}`.length;
    const last = batches.at(-1);
    const fits = last && last.length < BATCH.ids && characters + size <= BATCH.characters;
    if (fits) last.push(id);
    else batches.push([id]);
    characters = fits ? characters + size : size;
  }
  return batches;
}

async function lookUp(client: Client, ids: string[]): Promise<Map<string, Partial<Place>>> {
  const found = new Map<string, Partial<Place>>();
  for (const candidates of batchesOf(ids)) {
    const { items } = await client.searchPlaces({ candidates, limit: candidates.length });
    for (const item of items) found.set(item.placeId, item);
  }
  // The model leaves out new, closed and deleted places alike. The stored place tells them apart.
  for (const id of ids.filter((each) => !found.has(each))) {
    const stored = await client.getPlace(id).catch(nullIfMissing);
    found.set(id, stored ? { ...stored, gone: stored.closed ? "closed" : undefined } : { gone: "deleted" });
  }
  return found;
}

/** The places as they are now. One that has only its id is left out until the city has answered. */
export function useCurrent(kept: Place[]) {
  const { client, revision } = useSession();
  const ids = kept.map(({ placeId }) => placeId);
  const asked = useAnswer(() => lookUp(client, ids), [ids, revision]);
  const places = kept.flatMap((place): Place[] => {
    const now = asked.answer?.get(place.placeId);
    return now || place.kind !== undefined ? [{ ...place, ...now }] : [];
  });
  useWhenPast(places, asked.refresh);
  return { places, progress: asked };
}
