import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { resultKey } from "../../shared/core/storage/layout.js";

const linesOf = (path: string) => readFileSync(path, "utf8").trimEnd().split("\n");

export function setCaseCount(home: string, runId: string, cases: number) {
  const path = join(home, resultKey(runId, 1, "summary.json"));
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), cases }));
}

/** Makes an ended run larger without evaluating more: case-N is a copy of one of its cases, and `vary` changes its result. */
export function repeatRun(home: string, runId: string, count: number, vary = (result, _index: number) => result) {
  function repeat(file: "cases.jsonl" | "results.jsonl", copy: (row, index: number) => unknown) {
    const path = join(home, resultKey(runId, 1, file));
    const rows = linesOf(path).map((line) => JSON.parse(line));
    const lines = Array.from({ length: count }, (_, index) => JSON.stringify(copy(rows[index % rows.length], index)));
    writeFileSync(path, `${lines.join("\n")}\n`);
  }
  repeat("cases.jsonl", (row, index) => ({ ...row, id: `case-${index}` }));
  repeat("results.jsonl", (row, index) => vary({ ...row, caseId: `case-${index}` }, index));
  setCaseCount(home, runId, count);
}
