import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { EXPORT_FORMATS, type ExportFormat } from "../../../shared/results/export/formats.js";
import { addressOf, api } from "../api/client.js";
import { Button } from "../components/button.js";
import { Dialog } from "../components/dialog.js";
import { DownloadButton } from "../components/download.js";
import { SelectField } from "../components/fields.js";

const SET = "A regression set: the inputs with their ids and rubrics, and never a failed answer as the expected one.";

const FORMATS: Record<ExportFormat, { label: string; hint: string }> = {
  scenarios: {
    label: "Scenarios",
    hint: "What each user wanted and knew, with the rubrics, for a simulated user to play.",
  },
  adk: { label: "ADK eval set", hint: SET },
  "google-dataset": { label: "Google's evaluation dataset", hint: SET },
  chat: { label: "Chat file", hint: SET },
  csv: { label: "Results as CSV", hint: "Safe to open in a spreadsheet." },
  "google-result": { label: "Results as Google's JSON", hint: "Scores and verdicts." },
  "google-clusters": { label: "Loss clusters as Google's JSON", hint: "Clusters with their examples." },
  otlp: { label: "Results as OTLP events", hint: "gen_ai.evaluation.result events, for a telemetry back end." },
};

interface Props {
  runId: string;
  /** Without it, every case of the run. */
  cluster?: string;
  onClose(): void;
}

export function ExportDialog({ runId, cluster, onClose }: Props): JSX.Element {
  const [format, setFormat] = useState<ExportFormat>(cluster ? "adk" : "csv");
  const options = EXPORT_FORMATS.map((value) => ({ value, label: FORMATS[value].label }));
  return (
    <Dialog title={cluster ? "Export this cluster's cases" : "Export this evaluation"} onClose={onClose}>
      <div class="form">
        <SelectField
          name="format"
          label="Format"
          hint={FORMATS[format].hint}
          options={options}
          value={format}
          onChange={setFormat}
        />
        <div class="actions">
          <Button onClick={onClose}>Close</Button>
          <DownloadButton
            kind="primary"
            href={addressOf(api.runs[":run"].export, { param: { run: runId }, query: { format, cluster } })}
          >
            Download
          </DownloadButton>
        </div>
      </div>
    </Dialog>
  );
}
