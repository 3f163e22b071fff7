import type { JSX } from "preact";
import type { Comparison, FlippedCase } from "../../core/model/comparison.js";
import { describeFlips, titlesOf } from "../../core/wording/comparison.js";
import { Empty, Panel } from "../components/panel.js";
import { Quote } from "../components/quote.js";
import { Sentence } from "../components/sentence.js";
import { ChangeBadge } from "./change-badge.js";

interface Links {
  hrefOf?(runId: string, caseId: string): string;
}

export function FlippedCases({ comparison, hrefOf }: Links & { comparison: Comparison }): JSX.Element {
  const { broke, fixed, cases } = comparison.flips;
  const listed = cases.length < broke + fixed ? ` ${cases.length} of them are shown.` : "";
  return (
    <Panel title="Cases that flipped" note={`${describeFlips(comparison)}.${listed}`}>
      {cases.length === 0 && <Empty>No pair went from passing to failing, or back.</Empty>}
      {cases.map((flip) => (
        <article class="flip" key={`${flip.change} ${flip.new.runId} ${flip.new.caseId}`}>
          <p>
            <ChangeBadge change={flip.change} /> <span class="muted small">{titlesOf(comparison, flip.metrics)}</span>
          </p>
          <p class="flip-input" dir="auto">
            {flip.input}
          </p>
          <div class="columns even">
            <FlipSide name="Base" side={flip.base} hrefOf={hrefOf} />
            <FlipSide name="New" side={flip.new} hrefOf={hrefOf} />
          </div>
        </article>
      ))}
    </Panel>
  );
}

function FlipSide({ name, side, hrefOf }: Links & { name: string; side: FlippedCase }): JSX.Element {
  const { runId, caseId, calls, reply, failure } = side;
  return (
    <div class={`flip-side tone-${failure ? "bad" : "good"}`}>
      <p class="muted small">
        <strong>{name}</strong> {hrefOf ? <a href={hrefOf(runId, caseId)}>{caseId}</a> : <bdi>{caseId}</bdi>}
      </p>
      {calls.length > 0 && <p class="mono small">{calls.join(" → ")}</p>}
      {reply ? <p dir="auto">{reply}</p> : <p class="muted">No reply.</p>}
      {failure && (
        <p class="text-bad">
          <Sentence text={failure.rationale} />
        </p>
      )}
      <Quote text={failure?.quote ?? null} />
    </div>
  );
}
