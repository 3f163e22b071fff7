import { QueryClientProvider } from "@tanstack/preact-query";
import type { ComponentType, JSX } from "preact";
import { useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { CausesSection } from "../agents/causes-page.js";
import { AgentsSection } from "../agents/index.js";
import { cache } from "../api/cache.js";
import { Failure } from "../components/loaded.js";
import { ComparePage } from "../evaluations/compare-page.js";
import { EvaluationsSection } from "../evaluations/index.js";
import { MonitorsSection, NewMonitorPage } from "../monitors/index.js";
import { NewEvaluationPage } from "../new-evaluation/index.js";
import { TracesSection } from "../traces/index.js";
import { AddressContext, useAddress, useCurrentAddress } from "./address.js";
import { SignedIn } from "./caller.js";
import { NoSuchPage, Page } from "./page.js";
import { Sidebar } from "./sidebar.js";

/** By the first segment of the address. */
const SECTIONS = new Map<string, ComponentType>([
  ["agents", AgentsSection],
  ["causes", CausesSection],
  ["traces", TracesSection],
  ["evaluations", EvaluationsSection],
  ["compare", ComparePage],
  ["new-evaluation", NewEvaluationPage],
  ["monitors", MonitorsSection],
  ["new-monitor", NewMonitorPage],
]);

export function App(): JSX.Element {
  const address = useCurrentAddress();
  return (
    <QueryClientProvider client={cache}>
      <AddressContext.Provider value={address}>
        <SignedIn>
          <div class="console">
            <Sidebar />
            <Content key={address.path.join("/")} />
          </div>
        </SignedIn>
      </AddressContext.Provider>
    </QueryClientProvider>
  );
}

/** Each path starts afresh, at its top and with the keyboard's focus. */
function Content(): JSX.Element {
  const [first = "agents"] = useAddress().path;
  const [error] = useErrorBoundary((error) => console.error(error));
  const content = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (content.current?.contains(document.activeElement)) return;
    scrollTo(0, 0);
    content.current?.focus({ preventScroll: true });
  }, []);
  const Section = SECTIONS.get(first) ?? NoSuchPage;
  return (
    <div class="content" tabIndex={-1} ref={content}>
      {error ? (
        <Page title="Something went wrong">
          <Failure error={error} onRetry={() => location.reload()} />
        </Page>
      ) : (
        <Section />
      )}
    </div>
  );
}
