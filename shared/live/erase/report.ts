import type { Agent } from "../../core/model/case.js";
import type { CaseDetail } from "../../core/model/report.js";
import { parseJson } from "../../core/util/json.js";
import { dataElement } from "../../ui/render-report.js";
import { agentElement, INDEX_ELEMENT, type ReportIndex } from "../../ui/report/embedded.js";
import type { Redaction } from "./redaction.js";
import { caseStub, resultStub } from "./stubs.js";

const DATA_ELEMENT = /^<script type="application\/json" id="([\w-]+)">(.*)<\/script>$/s;
const NO_AGENT: Agent = { description: null, instructions: null, tools: null };

/** Takes the lines of report.html in order, and gives each without the cases. A line holds at most one element. */
export function reportEraser(ids: Set<string>, redaction: Redaction): (line: string) => string {
  // Instructions can have the user's name filled in, so those that no other case uses go too.
  const agentsInUse = new Set<string>();
  const erase = (element: string, data: unknown): unknown => {
    if (element === INDEX_ELEMENT) {
      const index = data as ReportIndex;
      const rows = index.rows.map((row) =>
        ids.has(row.id)
          ? { ...row, deleted: true, preview: "", diagnosis: row.diagnosis && { ...row.diagnosis, summary: "" } }
          : row,
      );
      const clusters = index.clusters.map((cluster) => redaction.cluster(cluster));
      return { ...index, rows, clusters, summary: redaction.summary(index.summary) };
    }
    if (!isDetail(data)) return agentsInUse.has(element) ? data : NO_AGENT;
    if (ids.has(data.case.id)) return { case: caseStub(data.case), result: resultStub(data.result) };
    for (const position of Object.values(data.case.agents)) agentsInUse.add(agentElement(position));
    return data;
  };
  return (line) => {
    const [, element, json = ""] = DATA_ELEMENT.exec(line) ?? [];
    return element ? dataElement(element, erase(element, parseJson(json))) : line;
  };
}

function isDetail(data: unknown): data is CaseDetail {
  return "case" in Object(data);
}
