import { Button, Notice, Status } from "../controls.tsx";
import { CopyAsCurl } from "../copy.tsx";
import { NothingFound, UnknownHours } from "../drawers/filters.tsx";
import { formatScore } from "../format.ts";
import { PlaceList, PlaceRow, Rank } from "../places/list.tsx";
import { Stars } from "../places/stars.tsx";
import { DismissButton, Facts, Reasons, SaveButton } from "../places/summary.tsx";
import { hasAny, profileOf } from "../request-fields.ts";
import { isBusy } from "../requests.ts";
import { useSession } from "../session.tsx";
import { WishChips } from "./chips.tsx";
import { useScrolling } from "./pages.ts";
import type { Answer, Wish } from "./recommendations.ts";

export function Answers({ first, second, wish }: { first: Answer; second: Answer; wish: Wish }) {
  const session = useSession();
  const { compare, q } = session.question;
  const isPersonal = hasAny(profileOf(session));
  const shared = second.items.filter(({ placeId }) => rankIn(first, placeId) > 0);
  return (
    <section class="panel" aria-label="Recommendations">
      <div class="panel-head">
        <h2>
          {q
            ? "For your wish"
            : session.taste.here
              ? "From where you are"
              : isPersonal
                ? "For you"
                : "Good places to start"}
        </h2>
        {second.pages.length > 0 && <p class="hint">{shared.length} in both</p>}
        {q && <WishChips wish={wish} />}
        {!wish.request && <Status of={wish.progress} waiting="Finding places…" />}
        {!isPersonal && !q && !compare && !session.taste.here && (
          <p class="hint">Rate a place, or pick interests under Taste, to make these your own.</p>
        )}
        {session.taste.here && <p class="hint">Click the map, or drag the blue dot, to move.</p>}
        <UnknownHours />
      </div>
      <div class="columns">
        <Column side="a" answer={first} other={compare && second} />
        {compare && <Column side="b" answer={second} other={first} />}
      </div>
    </section>
  );
}

/** From 1; 0 for a place that the answer lacks. */
const rankIn = (answer: Answer, id: string) => answer.items.findIndex(({ placeId }) => placeId === id) + 1;

interface ColumnProps {
  side: "a" | "b";
  answer: Answer;
  /** The answer that it is compared with. */
  other: Answer | null;
}

function Column({ side, answer, other }: ColumnProps) {
  const { items, pages, progress, showMore } = answer;
  const page = pages.at(-1);
  const [letter, otherLetter] = side === "a" ? "AB" : "BA";
  const scroller = useScrolling(answer);
  // With no profile, every place is there for the same reason.
  const isPersonal = hasAny(profileOf(useSession()));
  return (
    <section class="column" aria-label={`Method ${letter}`}>
      <div class="messages">
        {other && (
          <h3>
            <Rank side={side}>{letter}</Rank> {answer.requests[0].method}
          </h3>
        )}
        <Status of={progress} waiting={!page && "Finding places…"} />
        {answer.caveats.map((caveat) => (
          <Notice key={caveat}>{caveat}</Notice>
        ))}
        {page && items.length === 0 && <NothingFound>No place is left to recommend</NothingFound>}
      </div>
      <div class="scrolls" ref={scroller}>
        <PlaceList label={`Recommendations ${letter}`} isBusy={isBusy(progress)}>
          {items.map((item, index) => (
            <PlaceRow
              key={item.placeId}
              place={item}
              action={
                <>
                  <DismissButton place={item} isIcon />
                  <SaveButton place={item} />
                </>
              }
              lead={<Rank side={side}>{index + 1}</Rank>}
            >
              <Facts place={item} />
              {(isPersonal || item.boosted) && <Reasons item={item} places={1} />}
              <Stars place={item} />
              <p class="hint verdict">
                {item.score !== null && `Score ${formatScore(item.score)} `}
                {other && rankIn(other, item.placeId) > 0 && (
                  <span class="tag">
                    {rankIn(other, item.placeId)} in {otherLetter}
                  </span>
                )}
              </p>
            </PlaceRow>
          ))}
        </PlaceList>
      </div>
      <div class="panel-foot">
        <Status of={answer.moreProgress} />
        {showMore && <Button onClick={showMore}>Show more</Button>}
        <CopyAsCurl path="/v1/recommendations" bodies={answer.requests} />
        {page && (
          <p class="hint byline">
            Answered by {page.method}, model <code>{page.model}</code>
          </p>
        )}
      </div>
    </section>
  );
}
