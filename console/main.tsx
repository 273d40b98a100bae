import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type Access, changeKey, KeyForm, takeKeyFromLink } from "./access.tsx";
import { type Address, linkTo, useAddress } from "./address.ts";
import { checkHealth, readSettings } from "./api.ts";
import { CityPage } from "./city/page.tsx";
import { Button, Status } from "./controls.tsx";
import { ExplorePage } from "./explore/page.tsx";
import { useAnswer, usePolling } from "./requests.ts";
import { SessionProvider } from "./session.tsx";
import { TripPage } from "./trip/page.tsx";

const PAGES = { explore: "Explore", trip: "Trip", city: "City" } as const;
type Page = keyof typeof PAGES;

function Navigation({ pages, page, address }: { pages: Page[]; page: Page; address: Address }) {
  return (
    <nav>
      {pages.map((each) => (
        <a key={each} href={linkTo(each, address.question)} aria-current={each === page ? "page" : undefined}>
          {PAGES[each]}
        </a>
      ))}
      <Button class="quiet" onClick={changeKey}>
        Change key
      </Button>
    </nav>
  );
}

function Console() {
  const [access, setAccess] = useState<Access>();
  const address = useAddress();
  const pages: Page[] = access?.role === "admin" ? ["explore", "trip", "city"] : ["explore", "trip"];
  const page = pages.find((each) => each === address.page) ?? "explore";
  const opening = useAnswer(() => Promise.all([checkHealth(), readSettings()]), []);
  const [health, settings] = opening.answer ?? [];
  usePolling(opening, access !== undefined && page !== "city" && health?.model === null && !health.error);

  useEffect(() => {
    if (health?.city) document.title = `${health.city} · Placewise`;
  }, [health?.city]);

  function content() {
    if (!health || !settings) {
      return (
        <div class="welcome">
          <Status of={opening} waiting="Opening the city…" />
        </div>
      );
    }
    if (!access) return <KeyForm onAccess={setAccess} />;
    if (page === "city")
      return <CityPage client={access.client} onServing={(id) => id !== health.model && opening.refresh()} />;
    return (
      <SessionProvider
        key={health.model}
        {...{ access, health, settings, address }}
        lookAgain={opening.refresh}
      >
        {page === "trip" ? <TripPage /> : <ExplorePage />}
      </SessionProvider>
    );
  }

  return (
    <>
      <header class="masthead">
        <h1>
          <img src="/assets/icon.svg" alt="" width="24" height="24" /> Placewise
        </h1>
        {health?.city && <span class="city-name">{health.city}</span>}
        {access && <Navigation {...{ pages, page, address }} />}
      </header>
      <main>{content()}</main>
    </>
  );
}

takeKeyFromLink();
// Opening the link in a tab that already shows the console changes only the fragment.
addEventListener("hashchange", () => takeKeyFromLink() && location.reload());
// A first press can slide another row under the pointer or the focus, and a second on a star would take the rating back.
function dropRepeat(event: Event, isRepeat: boolean): void {
  if (!isRepeat || !(event.target as Element).closest("li button, td button, .star")) return;
  event.stopPropagation();
  event.preventDefault();
}
addEventListener("click", (event) => dropRepeat(event, event.detail > 1), { capture: true });
addEventListener("keydown", (event) => dropRepeat(event, event.repeat && /^(\d|Enter| )$/.test(event.key)), {
  capture: true,
});
render(<Console />, document.body);
