// A view's address is the fragment, such as #/agents/support?since=2w. The server never sees it.

import { createContext } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import { type QueryFields, withQuery } from "../../../shared/ui/routes.js";

export interface Address {
  path: string[];
  query: Partial<Record<string, string>>;
}

export function href(path: string[], parameters: QueryFields = {}): string {
  return withQuery(`#/${path.map(encodeURIComponent).join("/")}`, parameters);
}

function currentAddress(): Address {
  const [path = "", ...query] = location.hash.slice(1).split("?");
  return {
    path: path.split("/").filter(Boolean).map(decode),
    query: Object.fromEntries([...new URLSearchParams(query.join("?"))].filter(([, value]) => value)),
  };
}

/** A link can be cut in the middle of an escape. */
function decode(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

/** Changes the address without a new entry in the history, and without scrolling. */
export function replaceAddress(address: string): void {
  history.replaceState(history.state, "", address);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** Sets some of the current view's parameters. An undefined one is dropped. */
export function refine(parameters: QueryFields): void {
  const { path, query } = currentAddress();
  replaceAddress(href(path, { ...query, ...parameters }));
}

export function useCurrentAddress(): Address {
  const [address, setAddress] = useState(currentAddress);
  useLayoutEffect(() => {
    const follow = (): void => setAddress(currentAddress());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return address;
}

export const AddressContext = createContext<Address>({ path: [], query: {} });

export function useAddress(): Address {
  return useContext(AddressContext);
}

/** Another filter starts at its first page. */
export function narrow(parameters: QueryFields): void {
  refine({ ...parameters, cursor: undefined });
}
