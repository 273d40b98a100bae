import { KIND_NAMES, KINDS, type Kind } from "../../domain/kinds.ts";
import { wordsOf } from "../fold-text.ts";
import { entriesFor, lexicon } from "./lexicon.ts";

export interface Meaning {
  kinds: Kind[];
  /** Each is a name that `interests` takes. */
  tastes: string[];
}

let labels: Map<string, Meaning> | undefined;

/** Our own names for kinds and tastes, such as "historic sites" and "Thai food". */
function meaningsOfLabels(): Map<string, Meaning> {
  labels ??= new Map([
    ...[...lexicon().tasteKinds].map(([taste, kind]): [string, Meaning] => [
      wordsOf(taste).join(" "),
      { kinds: kind ? [kind] : [], tastes: [taste] },
    ]),
    ...KIND_NAMES.flatMap((kind) =>
      [kind, KINDS[kind].label, KINDS[kind].plural].map((label): [string, Meaning] => [
        wordsOf(label).join(" "),
        { kinds: [kind], tastes: [] },
      ]),
    ),
  ]);
  return labels;
}

/**
 * What a whole word or phrase stands for, in any language of words/names.json; null for one that isn't there.
 * A taste comes with the kind that it usually is, so "pizza" gives `restaurant` too. `splitWords` cuts a text into words.
 */
export function meaningOf(phrase: string): Meaning | null {
  const folded = wordsOf(phrase).join(" ");
  const entries = entriesFor(folded);
  const labelled = meaningsOfLabels().get(folded);
  if (labelled || !entries?.length) return labelled ?? null;
  const { kind } = entries[0];
  return { kinds: kind ? [kind] : [], tastes: entries.flatMap(({ taste }) => taste ?? []) };
}
