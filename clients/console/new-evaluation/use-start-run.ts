import type { InferRequestType } from "hono/client";
import { useRef } from "preact/hooks";
import type { RunView } from "../../../functions/api/runs/view.js";
import { api, call } from "../api/client.js";

type Order = InferRequestType<typeof api.runs.$post>["json"];

/**
 * Starts a run under an id that stays with its order, so the server starts one run however often it is sent.
 * Until the reply comes the history's entry holds the id too, which a reload keeps.
 */
export function useStartRun(): (json: Order) => Promise<RunView> {
  const ids = useRef(new Map<string, string>()).current;
  return async (json) => {
    // The default name tells the time, so it changes by itself.
    const order = JSON.stringify({ ...json, name: undefined });
    const id = ids.get(order) ?? (history.state?.order === order ? String(history.state.id) : newRunId());
    ids.set(order, id);
    history.replaceState({ order, id }, "");
    const run = await call(api.runs.$post, { json: { ...json, id } });
    history.replaceState(null, "");
    return run;
  };
}

/** `randomUUID` is missing from a page that is served over plain HTTP. */
function newRunId(): string {
  return [...crypto.getRandomValues(new Uint8Array(6))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}
