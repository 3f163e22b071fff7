import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";
import type { RemedyCode } from "../../core/wording/remedies.js";

/** What the console offers in place of a command. A page that is a file has none. */
export const RemediesContext = createContext<Partial<Record<RemedyCode, ComponentChildren>> | null>(null);

/** Its children say what to do at a terminal, and so never show in the console. */
export function Remedy({ code, children }: { code: RemedyCode; children: ComponentChildren }): JSX.Element {
  const own = useContext(RemediesContext);
  return <>{own ? own[code] : children}</>;
}
