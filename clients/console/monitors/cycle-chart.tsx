import type { JSX } from "preact";
import type { Cycle, CycleScore } from "../../../shared/core/model/monitor.js";
import { countOf, percentWithInterval } from "../../../shared/core/wording/figures.js";
import { describeScore, measureOf } from "../../../shared/live/monitors/wording.js";
import { Empty, Panel } from "../../../shared/ui/components/panel.js";
import { Findings, Values } from "../charts/series.js";
import { SlotChart } from "../charts/slot-chart.js";
import { useMetricTitle } from "./titles.js";

const HEIGHT = 200;

/** One metric's score in one cycle. */
export interface Point {
  metric: string;
  cycle: Cycle;
  score: CycleScore;
}

export function hasPassRate(score: CycleScore): score is CycleScore & { passRate: number } {
  return measureOf(score) === "mean" && score.passRate !== null;
}

interface Props {
  /** The axis, oldest first. */
  cycles: Cycle[];
  points: Point[];
  prefersMean: boolean;
}

export function CycleChart({ cycles, points, prefersMean }: Props): JSX.Element | null {
  const titleOf = useMetricTitle();
  const newest = points.at(-1);
  if (!newest) return null;
  const { metric, cycle, score } = newest;
  const isByChecks = measureOf(score) === "failures_found";
  const percent = !prefersMean && points.some(({ score }) => hasPassRate(score));
  const mean = score.direction === "lower" ? "Mean (lower is better)" : "Mean";
  const note = isByChecks
    ? `Failures found among each cycle's ${cycle.scope}s, by checks only`
    : `${percent ? "Pass rate" : mean} of each cycle's ${cycle.scope}s`;
  const counted = points.flatMap(({ cycle, score }) =>
    score.scored > 0 ? { ...score, day: cycle.startedAt, count: score.scored } : [],
  );
  const values = counted.flatMap((point) => {
    const [value, interval] = percent ? [point.passRate, point.passRateInterval] : [point.mean, point.meanInterval];
    return value === null ? [] : { ...point, value, interval };
  });
  const top = percent ? 1 : score.unit ? 0 : score.histogramRange[1];
  const axis = {
    length: cycles.length,
    slotOf: (time: string) => cycles.findIndex(({ startedAt }) => startedAt === time),
    nameOf: (slot: number) => formatMoment(cycles[slot]?.startedAt ?? 0),
    tickWidth: 112,
  };
  return (
    <Panel title={titleOf(metric)} label={`${titleOf(metric)}: ${note}`} note={note}>
      {counted.length === 0 ? (
        <Empty>
          No {cycle.scope} has a score in the last {countOf(cycles.length, "cycle")}. A cycle's report says why.
        </Empty>
      ) : (
        <SlotChart
          label={`${titleOf(metric)} by cycle`}
          axis={axis}
          points={points.map(readoutOf)}
          marks={[]}
          height={HEIGHT}
        >
          {(frame) =>
            isByChecks ? (
              <Findings frame={frame} points={counted} />
            ) : (
              <Values frame={frame} points={values} percent={percent} top={top} />
            )
          }
        </SlotChart>
      )}
    </Panel>
  );
}

function readoutOf({ cycle: { number, startedAt, scope }, score }: Point): { day: string; text: string } {
  const rate = hasPassRate(score)
    ? `pass rate ${percentWithInterval(score.passRate, score.passRateInterval)}, mean `
    : "";
  return { day: startedAt, text: `cycle ${number}, ${rate}${describeScore(score, scope)}` };
}

function formatMoment(time: string | number): string {
  return new Date(time).toLocaleString("en-GB", { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });
}
