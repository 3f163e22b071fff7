import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Button, LinkButton } from "../components/button.js";
import { ForOperators, useCaller } from "../shell/caller.js";
import { links } from "../shell/links.js";

/** What an empty console shows. */
export function FirstTrace(): JSX.Element {
  const { usesTokens, place, traceProjects } = useCaller();
  const settings = [
    `OTEL_EXPORTER_OTLP_ENDPOINT=${location.origin}`,
    "OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf",
    ...(usesTokens ? ['OTEL_EXPORTER_OTLP_HEADERS="Authorization=Bearer%20TOKEN"'] : []),
    "OTEL_RESOURCE_ATTRIBUTES=service.version=v1",
  ];
  const capture = [
    "OTEL_SEMCONV_STABILITY_OPT_IN=gen_ai_latest_experimental",
    "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=EVENT_ONLY",
  ];
  const exported = (lines: string[]): string => lines.map((line) => `export ${line}`).join("\n");
  return (
    <section class="card first-trace" aria-label="Send a first trace">
      <h2>Send a first trace</h2>
      <ol>
        <li>
          <h3>Point the agent's OpenTelemetry exporter here</h3>
          <p class="muted">
            This server receives traces and logs as OTLP over HTTP.
            {usesTokens && " For TOKEN, put a sender's or an operator's."}
            {!usesTokens && place === "cloud" && " The agent must sign in to it, as a sender or an operator."}
          </p>
          <Snippet text={exported(settings)} />
        </li>
        <li>
          <h3>Record the messages</h3>
          <p class="muted">ADK for Python needs these two settings. ADK for JavaScript records them already.</p>
          <Snippet text={exported(capture)} />
        </li>
        <li>
          <h3>Talk to the agent</h3>
          <p class="muted">It is listed here a few seconds after its first trace arrives.</p>
        </li>
      </ol>
      <ForOperators>
        <footer>
          <p>
            <strong>Have traces already?</strong>{" "}
            <span class="muted">Upload a file{traceProjects.length > 0 && ", or import them from a project"}.</span>
          </p>
          <LinkButton icon="upload" href={links.traces({ add: "upload" })}>
            Add traces
          </LinkButton>
        </footer>
      </ForOperators>
    </section>
  );
}

/** Lines to paste into a terminal. A browser lends its clipboard only to loopback and HTTPS pages. */
function Snippet({ text }: { text: string }): JSX.Element {
  const [copied, setCopied] = useState(false);
  const copy = (): Promise<void> => navigator.clipboard.writeText(text).then(() => setCopied(true));
  return (
    <div class="snippet">
      <pre>{text}</pre>
      {isSecureContext && (
        <Button kind="quiet" icon={copied ? "check" : "copy"} onClick={copy}>
          {copied ? "Copied" : "Copy"}
        </Button>
      )}
    </div>
  );
}
