/** Moves a stop within its day or to another: by dragging, with a mouse or a finger, or with the arrow keys. */
import { useLayoutEffect, useRef } from "preact/hooks";
import type { PlannedStop } from "../address.ts";
import { Button } from "../controls.tsx";
import { useSession } from "../session.tsx";
import { editsOf, positionOf } from "./planning.ts";

/** Where a stop that is dropped at this height goes, and the row that it would follow. */
function dropAt(y: number, dragged: Element | null) {
  const days = [...document.querySelectorAll(".timeline")];
  const day = Math.max(
    0,
    days.findLastIndex((each) => each.getBoundingClientRect().top <= y),
  );
  const above = [...days[day].querySelectorAll("li")].filter((row) => {
    const { top, height } = row.getBoundingClientRect();
    return row !== dragged && top + height / 2 < y;
  });
  return { day, position: above.length, after: above.at(-1) ?? days[day].querySelector(".place") };
}

export function Grip({ stop, name, days }: { stop: PlannedStop; name: string; days: number }) {
  const session = useSession();
  const drop = useRef<ReturnType<typeof dropAt>>(undefined);
  const sameDay = session.question.plan.filter(({ day }) => day === stop.day);
  const position = positionOf(stop, session);
  const move = (day: number, to: number) =>
    (day !== stop.day || to !== position) && editsOf(session).move(stop, day, to);

  function aim(at: typeof drop.current): void {
    drop.current?.after?.removeAttribute("data-drop");
    drop.current = at;
    at?.after?.setAttribute("data-drop", "");
    // The rows' scroll margin makes this carry a long list along.
    at?.after?.scrollIntoView({ block: "nearest" });
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    const to = position + (event.key === "ArrowUp" ? -1 : 1);
    if (to >= 0 && to < sameDay.length) move(stop.day, to);
    else if (to < 0 && stop.day > 0) move(stop.day - 1, Number.POSITIVE_INFINITY);
    else if (to > 0 && stop.day < days - 1) move(stop.day + 1, 0);
  }

  return (
    <Button
      class="icon grip"
      title="Drag, or press the up and down arrows"
      aria-label={`Move ${name}, stop ${position + 1} of day ${stop.day + 1}, with the up and down arrows`}
      data-stop={stop.placeId}
      onKeyDown={onKeyDown}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={({ currentTarget, pointerId, clientY }) =>
        currentTarget.hasPointerCapture(pointerId) && aim(dropAt(clientY, currentTarget.closest("li")))
      }
      onPointerUp={() => drop.current && move(drop.current.day, drop.current.position)}
      onLostPointerCapture={() => aim(undefined)}
    />
  );
}

/** A row that moves to another day is made anew, and its grip must get the focus back. */
export function useRefocus(): void {
  const focused = document.activeElement;
  const id = focused instanceof HTMLElement ? focused.dataset.stop : undefined;
  useLayoutEffect(() => {
    if (id !== undefined && document.activeElement !== focused)
      document.querySelector<HTMLElement>(`[data-stop="${CSS.escape(id)}"]`)?.focus();
  });
}
