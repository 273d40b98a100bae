import { type KindInfo, kindInfo } from "../../../domain/kinds.ts";
import { cachedPer } from "../../../math/cached.ts";
import { rowLength, type Sparse, transpose } from "../../../math/sparse.ts";
import { stringCount } from "../../dataset/strings.ts";
import type { Model } from "../../model/model.ts";

export interface TasteIndex {
  /** The number of the first taste that is not a kind. */
  kindCount: number;
  firstCategory: number;
  firstWord: number;
  /** By kind. */
  kindInfos: KindInfo[];
  /** Taste → its places, the most popular first. */
  places: Sparse;
  /** The share of the city's popularity that each taste's places have. */
  popularity: Float32Array;
  groupPopularity: Record<string, number>;
  /** 1 for a taste that mostly errands have, such as the kind `hotel` or the category "Hostels". */
  isErrand: Uint8Array;
}

/** Derived on first use, which costs less than reading it from a model file. */
export const tasteIndexOf = cachedPer(({ content, auto: { signals } }: Model): TasteIndex => {
  const { likelyKinds: kinds, tastes, errands } = content;
  const { byPopularity } = signals;
  const kindCount = content.kindNames.length + 1;
  const count = kindCount + stringCount(content.tasteNames);
  const offsets = new Uint32Array(kinds.length + 1);
  const columns = new Uint32Array(kinds.length + tastes.columns.length);
  for (let rank = 0, at = 0; rank < kinds.length; rank++) {
    const place = byPopularity[rank];
    columns[at++] = kinds[place];
    for (let i = tastes.offsets[place]; i < tastes.offsets[place + 1]; i++)
      columns[at++] = kindCount + tastes.columns[i];
    offsets[rank + 1] = at;
  }
  const places = transpose({ offsets, columns }, count);
  const kindInfos = [null, ...content.kindNames].map(kindInfo);
  const popularity = new Float32Array(count);
  const isErrand = new Uint8Array(count);
  for (let taste = 0; taste < count; taste++) {
    let errandCount = 0;
    for (let i = places.offsets[taste]; i < places.offsets[taste + 1]; i++) {
      const place = byPopularity[places.columns[i]];
      places.columns[i] = place;
      popularity[taste] += signals.popularity[place];
      errandCount += errands[place];
    }
    isErrand[taste] = Number(
      taste < kindCount ? kindInfos[taste].errand : 2 * errandCount > rowLength(places, taste),
    );
  }
  const [firstCategory, firstWord] = [kindCount + content.firstCategory, kindCount + content.firstWord];
  const groupPopularity: Record<string, number> = {};
  for (let kind = 1; kind < kindCount; kind++)
    groupPopularity[kindInfos[kind].group] = (groupPopularity[kindInfos[kind].group] ?? 0) + popularity[kind];
  return { kindCount, firstCategory, firstWord, kindInfos, places, popularity, groupPopularity, isErrand };
});
