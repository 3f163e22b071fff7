import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { isSearch } from "../../../shared/core/model/search.js";
import { formatCount } from "../../../shared/core/wording/figures.js";
import { Button, LinkButton } from "../components/button.js";
import { refine, useAddress } from "../shell/address.js";
import { ForOperators, useCaller, useIsOperator } from "../shell/caller.js";
import { links } from "../shell/links.js";
import { Page } from "../shell/page.js";
import { ImportDialog } from "./import-dialog.js";
import { ImportList } from "./import-list.js";
import { NothingYet } from "./nothing-yet.js";
import { StoredList, useStoredList } from "./stored-list.js";
import { UploadDialog } from "./upload-dialog.js";

export function ListPage(): JSX.Element {
  const { add, until } = useAddress().query;
  const { scope, filter, all } = useStoredList();
  const [ids, setIds] = useState<ReadonlySet<string>>(new Set());
  const { traceProjects } = useCaller();
  const isOperator = useIsOperator();
  const canImport = traceProjects.length > 0;
  const close = (): void => refine({ add: undefined });
  const shown = all.selection.ids;
  const unticked = isSearch(filter)
    ? `Evaluate ${formatCount(all.count ?? 0)} ${shown ? "shown" : "found"}`
    : "New evaluation";
  const actions = (
    <ForOperators>
      <Button icon="upload" onClick={() => refine({ add: "upload" })}>
        Upload
      </Button>
      {canImport && (
        <Button icon="download" onClick={() => refine({ add: "import" })}>
          Import from a project
        </Button>
      )}
      {Boolean(all.count || ids.size) && (
        <LinkButton
          kind="primary"
          icon="plus"
          href={links.newEvaluation({ scope, ...filter, until, ticked: (ids.size > 0 ? [...ids] : shown)?.join() })}
        >
          {ids.size > 0 ? `Evaluate ${formatCount(ids.size)} ticked` : unticked}
        </LinkButton>
      )}
    </ForOperators>
  );
  return (
    <Page title="Traces" note="A session is a whole conversation, and a trace is one turn of it." actions={actions}>
      {canImport && <ImportList />}
      <StoredList ticks={isOperator ? { ids, onChange: setIds } : undefined} whenEmpty={<NothingYet />} />
      <ForOperators>
        {add === "upload" && <UploadDialog onClose={close} />}
        {add === "import" && canImport && <ImportDialog onClose={close} />}
      </ForOperators>
    </Page>
  );
}
