import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { RunView } from "../../../functions/api/runs/view.js";
import { addressOf, api, call } from "../api/client.js";
import { useAction } from "../api/hooks.js";
import { ActionButton, ActionError, Button } from "../components/button.js";
import { FormDialog } from "../components/dialog.js";
import { downloadLink, useDownload } from "../components/download.js";
import { Menu } from "../components/menu.js";
import { ForOperators } from "../shell/caller.js";
import { links } from "../shell/links.js";
import { ExportDialog } from "./export-dialog.js";
import { ResumeButton } from "./resume-button.js";

const FILES = [
  "report.html",
  "summary.json",
  "results.jsonl",
  "cases.jsonl",
  "clusters.json",
  "rejected.jsonl",
] as const;

export function RunActions({ run }: { run: RunView }): JSX.Element {
  const [dialog, setDialog] = useState<"delete" | "export">();
  const close = (): void => setDialog(undefined);
  const [route, param] = [api.runs[":run"], { run: run.id }];
  const cancel = useAction(() => call(route.cancel.$post, { param }));
  const remove = useAction(() => call(route.$delete, { param }), links.evaluations);
  const download = useDownload();
  const isRunning = run.state === "running";
  return (
    <>
      <ForOperators>
        {(run.interrupted || run.resumable) && <ResumeButton run={run} />}
        {(isRunning || run.summary?.reasonCode === "over_daily_cap") && (
          <ActionButton action={cancel}>Cancel run</ActionButton>
        )}
        {!isRunning && !run.summary && <Button onClick={() => setDialog("delete")}>Delete…</Button>}
      </ForOperators>
      {!isRunning && run.summary && (
        <Menu label="Actions">
          <a href={links.compare({ new: run.id })}>Compare with…</a>
          <button type="button" onClick={() => setDialog("export")}>
            Export…
          </button>
          {FILES.map((file) => (
            <a key={file} {...downloadLink(download, addressOf(route.files[":file"], { param: { ...param, file } }))}>
              Download {file}
            </a>
          ))}
          <ForOperators>
            <button type="button" class="text-bad" onClick={() => setDialog("delete")}>
              Delete…
            </button>
          </ForOperators>
        </Menu>
      )}
      <ActionError error={download.error} />
      {dialog === "export" && <ExportDialog runId={run.id} onClose={close} />}
      {dialog === "delete" && (
        <FormDialog title="Delete this evaluation?" action={remove} submit="Delete" kind="danger" onClose={close}>
          <p>
            This removes <bdi class="name">{run.name}</bdi> with its report, labels and stored judge answers, and takes
            its scores off the dashboards. Sessions that only this run holds go with it. It cannot be undone.
          </p>
        </FormDialog>
      )}
    </>
  );
}
