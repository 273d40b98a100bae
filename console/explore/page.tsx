import type { Place, Point } from "../api.ts";
import { QuickFilters } from "../drawers/filters.tsx";
import { HereButton, HereHandle } from "../map/here.tsx";
import { Backdrop, Outline, ReasonLines } from "../map/layers.tsx";
import { type Mark, numbered } from "../map/pins.tsx";
import { useCurrent } from "../places/current.ts";
import { Stars } from "../places/stars.tsx";
import { listFieldsOf, NEUTRAL_RATING } from "../request-fields.ts";
import { useSession } from "../session.tsx";
import { Workspace } from "../workspace.tsx";
import { Answers } from "./answers.tsx";
import { useRecommendations, useRequest, useWish } from "./recommendations.ts";
import { SearchBox, SearchResults, useSearch } from "./search.tsx";
import { circlesIn } from "./wish.ts";

const ratedMark = ({ place, rating }: { place: Place; rating: number }): Mark => ({
  place,
  look: rating > NEUTRAL_RATING ? "liked" : "unliked",
  meaning: `rated ${rating} of 5`,
});

export function ExplorePage() {
  const session = useSession();
  const { circle, method, compare } = session.question;
  const { here, ratings } = session.taste;
  const search = useSearch(listFieldsOf(session), { takesWishes: true });
  const wish = useWish(useRequest());
  const first = useRecommendations(wish.request, method);
  const second = useRecommendations(wish.request, compare);
  const saved = useCurrent(session.bookmarks.places).places.filter(({ gone }) => !gone);

  const items = search.text ? [] : [...first.items, ...second.items];
  const listed = search.text
    ? numbered(search.places, "side-found", (rank) => `match ${rank}`)
    : [
        ...numbered(first.items, "side-a", (rank) => `number ${rank}${compare ? " in A" : ""}`),
        ...numbered(second.items, "side-b", (rank) => `number ${rank} in B`),
      ];
  const places = listed.map(({ place }) => place);
  const framed = search.text ? places : [...places, ...(here ? [here] : ratings.map(({ place }) => place))];

  function moveTo(point: Point): void {
    if (here) session.changeTaste({ here: point });
    else if (circle) session.ask({ circle: { ...circle, ...point } });
  }

  return (
    <Workspace
      class={compare && !search.text ? "comparing" : ""}
      drawers={["Who", "Taste", "Saved", "Filters", "Methods"]}
      controls={
        <>
          <SearchBox search={search} placeholder="A name, or a wish: cheap lunch" />
          <QuickFilters />
        </>
      }
      listed={places}
      map={{
        marks: [
          ...listed,
          ...ratings.map(ratedMark),
          ...saved.map((place): Mark => ({ place, look: "saved", meaning: "saved" })),
        ],
        subject: { places: framed, circle },
        onClick: moveTo,
        tools: (middle) => <HereButton middle={middle} />,
        children: (
          <>
            <Backdrop />
            {circlesIn(wish.parts).map((area) => (
              <Outline key={JSON.stringify(area)} circle={area} isAvoided={area.isAvoided} />
            ))}
            <ReasonLines items={items} />
            {here && <HereHandle name="You are here" at={here} onMove={moveTo} />}
          </>
        ),
      }}
    >
      {search.text ? (
        <SearchResults search={search} back="Back to recommendations">
          {(place) => <Stars place={place} />}
        </SearchResults>
      ) : (
        <Answers {...{ first, second, wish }} />
      )}
    </Workspace>
  );
}
