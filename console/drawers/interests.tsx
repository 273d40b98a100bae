import { useState } from "preact/hooks";
import { Button, type Parent } from "../controls.tsx";
import { useSession } from "../session.tsx";

const FIRST_INTERESTS = 12;
const [MORE, LESS] = [5, 1];

interface Props extends Parent {
  chosen: Record<string, number>;
  onChange(chosen: Record<string, number>): void;
}

/** The children are its heading. */
export function Interests({ chosen, onChange, children }: Props) {
  // Diets are under Who, where they also leave out the places that don't serve them.
  const offered = useSession().interests.filter(({ type }) => type !== "diet");
  const [showsAll, setShowsAll] = useState(false);
  const shown = offered.filter(
    ({ interest }, index) => showsAll || index < FIRST_INTERESTS || chosen[interest],
  );
  if (offered.length === 0) return null;

  function cycle(interest: string): void {
    const { [interest]: rating, ...others } = chosen;
    onChange(rating === LESS ? others : { ...others, [interest]: rating ? LESS : MORE });
  }

  return (
    <div class="chips">
      {children}
      {shown.map(({ interest, label }) => {
        const wanted = { [MORE]: "more", [LESS]: "less" }[chosen[interest]];
        return (
          <Button
            key={interest}
            class={wanted}
            aria-label={wanted && `${label}: ${wanted}`}
            onClick={() => cycle(interest)}
          >
            {label}
          </Button>
        );
      })}
      {shown.length < offered.length && (
        <Button class="quiet" onClick={() => setShowsAll(true)}>
          All interests
        </Button>
      )}
    </div>
  );
}
