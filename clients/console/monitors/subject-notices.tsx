import type { JSX } from "preact";
import { projectOf } from "../../../shared/core/model/sources.js";
import { TELLING_SESSIONS, whyUnwatched } from "../../../shared/live/monitors/watched.js";
import { Notice } from "../../../shared/ui/components/notice.js";
import { api } from "../api/client.js";
import { useGet } from "../api/hooks.js";
import { LinkButton } from "../components/button.js";
import { links } from "../shell/links.js";
import { useAgentVersions } from "../traces/agent-versions.js";
import type { Subject } from "./subject-fields.js";

/** Says before a monitor is made that it would score nothing, or that the agent has one already. */
export function SubjectNotices({ subject }: { subject: Subject }): JSX.Element {
  const agent = subject.agent.trim();
  const isKnown = useAgentVersions()?.some((each) => each.agent === agent) ?? false;
  // Nothing is stored of a project until a monitor reads it.
  const enabled = isKnown && !projectOf(subject);
  const sessions = useGet(api.sessions, { query: { agent, limit: TELLING_SESSIONS } }, { enabled }).data?.items;
  const unwatched = enabled && whyUnwatched(undefined, sessions ?? []);
  const others = useGet(api.monitors, { query: { limit: 200 } }).data?.items.filter((each) => each.agent === agent);
  return (
    <>
      {unwatched && (
        <Notice tone="warn" title="It would score nothing so far">
          <div class="beside">
            <p>{unwatched}</p>
            <LinkButton href={links.newEvaluation({ agent })}>New evaluation</LinkButton>
          </div>
        </Notice>
      )}
      {others?.[0] && (
        <Notice tone="neutral" title="This agent has a monitor already">
          <p>
            A second one needs a name of its own, and samples and spends on its own. You may want to change this
            instead:
          </p>
          <p class="meta">
            {others.map(({ id, name, state }) => (
              <a key={id} href={links.monitor(id)}>
                <bdi>{name}</bdi>
                {state === "paused" && " (paused)"}
              </a>
            ))}
          </p>
        </Notice>
      )}
    </>
  );
}
