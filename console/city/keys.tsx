import { useState } from "preact/hooks";
import type { AnswerOf, InputOf } from "../../client/index.ts";
import type { Client } from "../api.ts";
import { Button, Checkbox, Field, Select, Status, Table } from "../controls.tsx";
import { Copy } from "../copy.tsx";
import { formatTime } from "../format.ts";
import { isBusy, useAnswer, useTask, useWhenChanged } from "../requests.ts";

type Key = AnswerOf<"listKeys">["items"][number];

const ROLES: Record<Key["role"], string> = {
  public: "for a page or an app",
  server: "for your backend",
  admin: "for an operator",
};

export function Keys({ client }: { client: Client }) {
  const keys = useAnswer(() => client.listKeys(), []);
  const action = useTask();
  const [wanted, setWanted] = useState<InputOf<"createKey">>({ role: "public" });
  const [made, setMade] = useState<AnswerOf<"createKey">>();

  // "Try again" would repeat what the form said before.
  useWhenChanged(() => action.state === "failed" && action.cancel(), [wanted]);

  function make(event: Event): void {
    event.preventDefault();
    if (isBusy(action)) return;
    action.run(
      () => client.createKey(wanted),
      (key) => {
        setMade(key);
        setWanted({ role: "public" });
        keys.refresh();
      },
    );
  }

  function revoke({ id, role, name }: Key): void {
    const warning =
      role === "admin" ? "It may be the one that this page uses." : "Whatever uses it stops working.";
    if (!confirm(`Revoke the ${role} key “${name ?? id}”? ${warning}`)) return;
    action.run(
      () => client.revokeKey(id),
      () => {
        if (made?.id === id) setMade(undefined);
        keys.refresh();
      },
    );
  }

  return (
    <section class="card" aria-label="Keys">
      <h2>Keys</h2>
      <form class="fields" onSubmit={make}>
        <Select
          label="Role"
          values={Object.keys(ROLES) as Key["role"][]}
          value={wanted.role}
          describe={(role) => `${role}: ${ROLES[role]}`}
          onChange={(role) => setWanted({ role, name: wanted.name })}
        />
        <Field label="What it is for">
          <input
            maxLength={100}
            value={wanted.name ?? ""}
            onInput={(event) => setWanted({ ...wanted, name: event.currentTarget.value || undefined })}
          />
        </Field>
        {wanted.role === "public" && (
          <Checkbox checked={wanted.guests ?? false} onChange={(guests) => setWanted({ ...wanted, guests })}>
            May make guests
          </Checkbox>
        )}
        <button type="submit">Make a key</button>
      </form>
      <Status of={action} />
      {made && (
        <div class="notice" role="status">
          <p>Copy this {made.role} key now. It is shown only once.</p>
          <code class="secret">{made.key}</code>
          <Copy label="Copy the key" text={made.key} />
        </div>
      )}
      <Status of={keys} />
      <Table
        label="Keys"
        rows={keys.answer?.items ?? []}
        columns={[
          ["Id", ({ id }) => <code>{id}</code>],
          ["Role", ({ role, guests }) => (guests ? `${role}, makes guests` : role)],
          ["For", ({ name }) => name ?? "–"],
          ["Made", ({ createdAt }) => formatTime(createdAt)],
          ["", (key) => <Button onClick={() => revoke(key)}>Revoke</Button>],
        ]}
      />
    </section>
  );
}
