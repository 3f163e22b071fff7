import type { JSX } from "preact";

const CHARACTER_WIDTH = 6.5;

export interface VersionMark {
  day: string;
  label: string;
  /** It is an older version, as in a rollback. */
  returned?: boolean;
}

interface Props {
  marks: VersionMark[];
  at(day: string): number;
  bottom: number;
  width: number;
}

/** A name is cut to the room before the next mark. The last may stand to the left of its line. */
export function VersionMarks({ marks, at, bottom, width }: Props): JSX.Element {
  return (
    <g class="chart-marks">
      {marks.map(({ day, label }, index) => {
        const [previous, next] = [marks[index - 1], marks[index + 1]];
        const x = at(day);
        const fits = Math.floor(((next ? at(next.day) : width) - x - 6) / CHARACTER_WIDTH);
        const free = previous ? at(previous.day) + previous.label.length * CHARACTER_WIDTH + 12 : 0;
        const flipped = !next && fits < label.length && x - label.length * CHARACTER_WIDTH > free;
        return (
          <g key={day}>
            <line x1={x} x2={x} y1={4} y2={bottom} />
            <text x={flipped ? x - 4 : x + 4} y={13} text-anchor={flipped ? "end" : "start"}>
              {flipped || fits >= label.length ? label : fits > 1 && `${label.slice(0, fits - 1)}…`}
            </text>
          </g>
        );
      })}
    </g>
  );
}
