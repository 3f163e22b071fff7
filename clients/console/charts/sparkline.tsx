import { scaleLinear } from "d3-scale";
import { area } from "d3-shape";
import type { JSX } from "preact";
import { formatDay } from "./day-chart.js";

const [WIDTH, HEIGHT, PADDING] = [110, 26, 3];

interface Props {
  span: [string, string];
  points: { day: string; value: number; text: string }[];
}

/** The shape of a series, from zero to its own highest value. */
export function Sparkline({ span, points }: Props): JSX.Element {
  const x = scaleLinear(span.map(Date.parse), [PADDING, WIDTH - PADDING]);
  const y = scaleLinear([0, Math.max(...points.map(({ value }) => value)) || 1], [HEIGHT - PADDING, PADDING]);
  const places = points.map(({ day, value }): [number, number] => [x(Date.parse(day)), y(value)]);
  const shape = area()
    .y0(y(0))
    .y1(([, top]) => top);
  const last = places.at(-1);
  return (
    <svg
      class="sparkline"
      width={WIDTH}
      height={HEIGHT}
      role="img"
      aria-label={points.map(({ day, text }) => `${formatDay(day)}: ${text}`).join("; ")}
    >
      <path class="chart-area" d={shape(places) ?? ""} />
      <path class="chart-line" d={shape.lineY1()(places) ?? ""} />
      {last && <circle class="chart-point" cx={last[0]} cy={last[1]} r={2.5} />}
    </svg>
  );
}
