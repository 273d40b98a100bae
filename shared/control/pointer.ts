import type { ActiveModel, ControlState, ImportRecord, ModelRecord, RebuildRequest } from "./records.ts";

const pointerTo = ({ id, blobKey, bytes }: ActiveModel): ActiveModel => ({ id, blobKey, bytes });

export const hasExpired = (model: ModelRecord, now: number): boolean =>
  model.expiresAt !== null && model.expiresAt <= now;

/** The job's move. After a rollback the model only joins the list, unless this rebuild was asked for since. */
export function withPublished(
  state: ControlState,
  model: ActiveModel,
  unusableId: string | null,
): ControlState {
  const modelIds = [...new Set([model.id, ...state.modelIds])];
  const holds = state.rolledBack && !state.running?.endsRollback && state.active?.id !== unusableId;
  return holds ? { ...state, modelIds } : { ...state, modelIds, active: pointerTo(model), rolledBack: false };
}

/** Only an upload may, and only if the operator hasn't rolled back since its commit. */
const mayEndRollback = (state: ControlState, { rollbacks }: ImportRecord): boolean =>
  state.rolledBack && rollbacks === state.rollbacks;

export function withFactsChanged(state: ControlState, record: ImportRecord): ControlState {
  if (!state.running || !mayEndRollback(state, record)) return state;
  return { ...state, running: { ...state.running, endsRollback: true } };
}

function overruled<Request extends RebuildRequest>(request: Request | null): Request | null {
  return request && { ...request, endsRollback: false };
}

/** The operator's move. Choosing an older model outranks every rebuild that was asked for before. */
export function withActivated(state: ControlState, model: ActiveModel): ControlState {
  const active = pointerTo(model);
  if (state.modelIds[0] === model.id) return { ...state, active, rolledBack: false };
  return {
    ...state,
    active,
    rolledBack: true,
    rollbacks: state.rollbacks + 1,
    pending: overruled(state.pending),
    running: overruled(state.running),
    failed: overruled(state.failed),
  };
}
