import { explain, type Point } from "../api.ts";
import { Button, Failure } from "../controls.tsx";
import { useTask } from "../requests.ts";
import { useSession } from "../session.tsx";
import { Handle } from "./layers.tsx";

function locate(): Promise<Point> {
  const round = (degrees: number) => Number(degrees.toFixed(5));
  return new Promise((resolve, reject) =>
    navigator.geolocation.getCurrentPosition(
      ({ coords }) => resolve({ lat: round(coords.latitude), lon: round(coords.longitude) }),
      () => reject(new Error("The browser didn't say where you are. Click the map instead.")),
    ),
  );
}

export function LocateMe({ onFound }: { onFound(point: Point): void }) {
  const task = useTask();
  return (
    <>
      <Button onClick={() => task.run(locate, onFound)}>Locate me</Button>
      {task.state === "failed" && <Failure>{explain(task.error)}</Failure>}
    </>
  );
}

/** Puts the reader in the middle of the map's view, to be moved from there. */
export function HereButton({ middle }: { middle(): Point }) {
  const { taste, changeTaste } = useSession();
  return (
    <>
      {taste.here && <LocateMe onFound={(here) => changeTaste({ here })} />}
      <Button
        class="toggle"
        aria-pressed={taste.here !== null}
        onClick={() => changeTaste({ here: taste.here ? null : middle() })}
      >
        I am here
      </Button>
    </>
  );
}

export const HereHandle = (props: { name: string; at: Point; onMove(point: Point): void }) => (
  <Handle look="here" {...props} />
);
