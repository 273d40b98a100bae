/** Which terms each "no" applies to. */
import { isArticle, type Term } from "./terms.ts";

/** These start a new thought, as in "I don't want to wait, just find me sushi". */
const STARTS_AGAIN = /^(i|im|we|but|just|only|so|maybe|find|prices?)$/;
/** After these, "and" starts a new wish, as in "no churches, views and gardens". A list would have "or". */
const LISTS_WITH_OR = /^(no|not)$/;

const isListed = (term?: Term) =>
  !!(term?.subject ?? term?.named ?? term?.area ?? term?.time?.meal) ||
  term?.role === "food" ||
  term?.role === "ingredient";

/** The "really want any" of "don't really want any bars", the "eat" of "can't eat seafood" and the "big" of "no big museums". */
function isPassedOver(not: Term, [term, next]: (Term | undefined)[], isFirst: boolean): boolean {
  if (term?.role === "filler") return !STARTS_AGAIN.test(term.words);
  // "Don't" is followed by a verb, as in "don't send me to a museum".
  if (term?.role === "unknown") return isFirst && /^(dont|doesnt|cant|cannot|wont)$/.test(not.words);
  // "Not too spicy Indian food" asks for Indian food.
  if (term?.role === "vague") return !!next?.subject && !/^(not|non|nothing)$/.test(not.words);
  return term?.role === "like" || (term?.words === "eat" && isListed(next));
}

/** A "no" reaches the next term that means something, and the rest of a list such as "bars, clubs or museums". */
function negateAfter(terms: Term[], at: number): void {
  const not = terms[at];
  let next = at + 1;
  while (isPassedOver(not, terms.slice(next), next === at + 1)) next++;
  // Where nothing that we know follows, that word was no verb.
  if (terms[at + 1]?.role === "unknown" && !isListed(terms[next])) next = at + 1;
  for (; terms[next]; next++) {
    terms[next].isNegated = true;
    if (!isListed(terms[next])) return;
    const joint = terms[next + 1]?.role;
    const last = terms
      .slice(next + 2)
      .find((term) => !isListed(term) && !isArticle(term) && term.role !== "comma");
    const isOneList = last?.role === "or" && (/^n?or$/.test(last.words) || !LISTS_WITH_OR.test(not.words));
    if (terms[next + 1]?.words === "then") return;
    if (joint === "or" || (joint === "comma" && isOneList)) next++;
    while (isArticle(terms[next + 1])) next++;
    const following = terms[next + 1];
    // In "no pizza near the station for lunch", the station and the lunch are still wanted.
    const saysWhereOrWhen = following?.time ?? following?.area ?? following?.named?.as === "near";
    if (!isListed(following) || (saysWhereOrWhen && joint !== "or")) return;
  }
}

/** "Museums and churches are boring", or "nut allergy". */
function negateBefore(terms: Term[], at: number): void {
  for (let before = at - 1; terms[before]; before--) {
    terms[before].isNegated = true;
    if (terms[before - 1]?.role === "or") before--;
    if (!isListed(terms[before - 1]) || terms[before - 1].time) return;
  }
}

export function negate(terms: Term[]): void {
  terms.forEach((term, at) => {
    const before = terms[at - 1];
    // "Dairy free" is not about the fee.
    const isFreeOf = term.words === "free" && (before?.role === "ingredient" || before?.role === "unknown");
    if (isFreeOf) {
      terms[at] = { words: term.words, role: "filler" };
      before.isNegated = true;
    } else if (term.role === "notBefore") negateBefore(terms, at);
    // "No churches except the Duomo" asks for the Duomo.
    else if (
      term.role === "not" &&
      !(before?.isNegated && /^(except|other than|apart from)$/.test(term.words))
    )
      negateAfter(terms, at);
  });
}
