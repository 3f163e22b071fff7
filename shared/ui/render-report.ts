import template from "#report-template";
import type { Agent } from "../core/model/case.js";
import type { CaseDetail } from "../core/model/report.js";
import { parseJson, toJson } from "../core/util/json.js";
import { fileHead } from "./file-head.js";
import { agentElement, detailElement, INDEX_ELEMENT, type ReportIndex } from "./report/embedded.js";

/** The report is one HTML file that loads nothing: this opening, a part for each included case, and the closing. */
export function reportOpening(): string {
  return [
    ...fileHead({ title: "lossmap report", style: template.style, script: template.script }),
    "<body>",
    '<div id="app"></div>',
    "<noscript>This report needs JavaScript. Its figures are also in summary.json.</noscript>",
    "",
  ].join("\n");
}

export function reportCase(detail: CaseDetail, position: number): string {
  return `${dataElement(detailElement(position), detail)}\n`;
}

export function reportClosing(index: ReportIndex, agents: Agent[]): string {
  return [
    dataElement(INDEX_ELEMENT, index),
    ...agents.map((agent, position) => dataElement(agentElement(position), agent)),
    `<script>${template.script}</script>`,
    "</body>",
    "</html>",
    "",
  ].join("\n");
}

/** With no "<" left in it, no text can end the element. */
export function dataElement(id: string, value: unknown): string {
  return `<script type="application/json" id="${id}">${toJson(value).replaceAll("<", "\\u003c")}</script>`;
}

/** What the page parses on loading, if this line of a report holds it. */
export function indexIn(line: string): ReportIndex | undefined {
  if (!line.startsWith(`<script type="application/json" id="${INDEX_ELEMENT}">`)) return undefined;
  return parseJson(line.slice(line.indexOf(">") + 1, line.lastIndexOf("<"))) as ReportIndex;
}
