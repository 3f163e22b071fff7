import type { JSX } from "preact";
import type { Dashboard } from "../../../shared/core/model/dashboard.js";
import { groupBy } from "../../../shared/core/util/collections.js";
import { countOf, failuresFound, formatCount } from "../../../shared/core/wording/figures.js";
import { Empty, Panel } from "../../../shared/ui/components/panel.js";
import { DayChart } from "../charts/day-chart.js";
import { Findings, Values } from "../charts/series.js";
import { describeComparability, describeFigures, type Measure, readingOf } from "./reading.js";
import { VersionTable } from "./version-table.js";

const HEIGHT = 200;

interface Props {
  dashboard: Dashboard;
  series: Dashboard["series"][number];
  measure: Measure;
}

/** One metric, over time and by version. */
export function SeriesPanel({ dashboard, series, measure }: Props): JSX.Element {
  const { title, total, direction } = series;
  const reading = readingOf(series, measure, total);
  const note = [
    describeComparability(series, total.scored),
    series.versions.length > 1 && "all versions",
    total.skipped > 0 && `${formatCount(total.skipped)} skipped`,
    total.errors > 0 && countOf(total.errors, "error"),
    measure === "mean" && direction === "lower" && "lower is better",
  ];
  const headline = reading ? (
    <p>
      <strong class="headline">{reading.short}</strong>{" "}
      <span class="muted">{measure === "mean" ? "mean" : "pass rate"}</span>
    </p>
  ) : (
    total.scored > 0 && <p class={total.failed > 0 ? "finding text-bad" : "finding"}>{failuresFound(total.failed)}</p>
  );
  return (
    <Panel
      title={title}
      label={`${title}: ${note[0]}`}
      class="series"
      note={note.filter(Boolean).join(", ")}
      action={headline}
    >
      {total.scored === 0 ? (
        <Empty>No case has a score. The evaluation's report says why.</Empty>
      ) : (
        <>
          <OverTime dashboard={dashboard} series={series} measure={measure} />
          <VersionTable series={series} measure={measure} />
        </>
      )}
    </Panel>
  );
}

function OverTime({ dashboard: { firstDay, lastDay, versionChanges }, series, measure }: Props): JSX.Element {
  const { title, days, range } = series;
  if (!firstDay || !lastDay || days.length === 0) return <Empty>These cases have no time recorded.</Empty>;
  const marks = [...groupBy(versionChanges, ({ day }) => day)].map(([day, changes]) => ({
    day,
    label: changes.map(({ version }) => version).join(", "),
    returned: changes.every(({ returned }) => returned),
  }));
  const counted = days.map((figures) => ({ ...figures, count: figures.scored })).filter(({ count }) => count > 0);
  const values = counted.flatMap((figures) => {
    const reading = readingOf(series, measure, figures);
    return reading ? [{ ...figures, ...reading }] : [];
  });
  return (
    <DayChart
      label={`${title} by day`}
      span={[firstDay, lastDay]}
      points={days.map((figures) => ({ day: figures.day, text: describeFigures(series, measure, figures) }))}
      marks={marks}
      height={HEIGHT}
    >
      {(frame) =>
        measure === "failures" ? (
          <Findings frame={frame} points={counted} />
        ) : (
          <Values
            frame={frame}
            points={values}
            percent={measure === "passRate"}
            top={measure === "passRate" ? 1 : (range?.[1] ?? 0)}
          />
        )
      }
    </DayChart>
  );
}
