import type { JSX } from "preact";
import { Logo } from "../../../shared/ui/components/logo.js";
import { api, read } from "../api/client.js";
import { useAction } from "../api/hooks.js";
import { ActionButton } from "../components/button.js";
import { Icon } from "../components/icon.js";
import { useAddress } from "./address.js";
import { useCaller } from "./caller.js";
import { links } from "./links.js";
import { ThemePicker } from "./theme-picker.js";

/** `paths` are the first segments of a section's addresses. */
const SECTIONS = [
  { label: "Agents", icon: "agent", to: () => links.agents(), paths: ["", "agents"] },
  { label: "Causes", icon: "warning", to: (agent?: string) => links.causes(agent), paths: ["causes"] },
  { label: "Traces", icon: "trace", to: () => links.traces(), paths: ["traces"] },
  {
    label: "Evaluations",
    icon: "evaluation",
    to: () => links.evaluations(),
    paths: ["evaluations", "new-evaluation", "compare"],
  },
  { label: "Monitors", icon: "monitor", to: () => links.monitors(), paths: ["monitors", "new-monitor"] },
] as const;

export function Sidebar(): JSX.Element {
  const [first = "", second] = useAddress().path;
  const agent = first === "agents" || first === "causes" ? second : undefined;
  return (
    <aside class="sidebar" aria-label="Console">
      <a href={links.agents()} aria-label="lossmap">
        <Logo />
      </a>
      <nav aria-label="Sections">
        {SECTIONS.map(({ label, icon, to, paths }) => (
          <a key={label} href={to(agent)} aria-current={paths.some((path) => path === first) ? "page" : undefined}>
            <Icon name={icon} />
            {label}
          </a>
        ))}
      </nav>
      <div class="sidebar-end">
        <a href="/openapi.json" class="small muted">
          API description
        </a>
        <Account />
        <ThemePicker />
      </div>
    </aside>
  );
}

function Account(): JSX.Element {
  const { name, role, usesTokens } = useCaller();
  // Loading the page afresh leaves nothing of the data in memory.
  const signOut = useAction(() => read(api["sign-out"].$post()).then(() => location.reload()));
  return (
    <div class="account small">
      <p>
        <bdi class="one-line" title={name}>
          {name}
        </bdi>
        <span class="muted">{role === "operator" ? "Operator" : "Read only"}</span>
      </p>
      {usesTokens && (
        <ActionButton action={signOut} kind="quiet">
          Sign out
        </ActionButton>
      )}
    </div>
  );
}
