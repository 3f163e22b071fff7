import type { JSX } from "preact";
import type { Dashboard, MonitorBrief } from "../../../shared/core/model/dashboard.js";
import { api, call } from "../api/client.js";
import { useAction } from "../api/hooks.js";
import { ActionButton, LinkButton } from "../components/button.js";
import { href } from "../shell/address.js";
import { links } from "../shell/links.js";

type Coverage = Pick<Dashboard, "agent" | "monitors" | "uncovered">;

/** The least that has an agent's uncovered metrics scored: to resume a monitor, to add them to one, or to start one. */
export function CoverButton({ dashboard: { agent, monitors, uncovered } }: { dashboard: Coverage }): JSX.Element {
  const missing = uncovered.map(({ metric }) => metric);
  const running = monitors.filter(({ state }) => state === "active");
  // Beside a monitor of sessions, what is missing are metrics of sessions.
  const active = running.find(({ scope }) => scope === "session") ?? running[0];
  const paused = monitors.filter(({ state }) => state === "paused");
  const resumable =
    paused.find(({ metrics }) => metrics.some((name) => missing.includes(name))) ?? (!active && paused[0]);
  if (resumable) return <ResumeButton monitor={resumable} />;
  if (!active) {
    return (
      <LinkButton icon="monitor" href={links.newMonitor({ agent })}>
        Start a monitor
      </LinkButton>
    );
  }
  return (
    <LinkButton
      icon="monitor"
      href={href(["monitors", active.id, "edit"], { metrics: [...active.metrics, ...missing].join() })}
    >
      Add to <bdi>{active.name}</bdi>
    </LinkButton>
  );
}

function ResumeButton({ monitor: { id, name } }: { monitor: MonitorBrief }): JSX.Element {
  const resume = useAction(() => call(api.monitors[":id"].resume.$post, { param: { id } }));
  return (
    <ActionButton icon="monitor" action={resume}>
      Resume <bdi>{name}</bdi>
    </ActionButton>
  );
}
