import { scaleLinear } from "d3-scale";
import type { ComponentChildren, JSX, RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type VersionMark, VersionMarks } from "./version-marks.js";

const MARGIN = { top: 22, right: 12, bottom: 22, left: 44 };

export interface Frame {
  x(day: string): number;
  /** The width of a bar. */
  band: number;
  /** The pixels from the bottom of the plot to its top. */
  range: [number, number];
  left: number;
  right: number;
}

/** Places of equal width, counted from 0. A point's `day` is the ISO time by which it finds its own. */
interface Axis {
  length: number;
  slotOf(day: string): number;
  nameOf(slot: number): string;
  /** The room that a name under the axis needs. */
  tickWidth: number;
}

export interface ChartProps {
  label: string;
  /** In order. `text` is all that is known of the point. */
  points: { day: string; text: string }[];
  marks: VersionMark[];
  height: number;
  children(frame: Frame): ComponentChildren;
}

/** The pointer or the arrow keys choose a point, whose figures are written out underneath. */
export function SlotChart({ label, axis, points, marks, height, children }: ChartProps & { axis: Axis }): JSX.Element {
  const [element, width] = useWidth();
  const [chosen, setChosen] = useState<number>();
  const [left, right, bottom] = [MARGIN.left, width - MARGIN.right, height - MARGIN.bottom];
  const scale = scaleLinear([-0.5, axis.length - 0.5], [left, right]);
  const x = (day: string): number => scale(axis.slotOf(day));
  const slotWidth = scale(1) - scale(0);
  const index = Math.min(chosen ?? points.length, points.length - 1);
  const point = points[index];
  const readout =
    point && [`${axis.nameOf(axis.slotOf(point.day))}: ${point.text}`, ...newOn(marks, point.day)].join(". ");

  function chooseNearest({ offsetX }: PointerEvent): void {
    const distances = points.map(({ day }) => Math.abs(x(day) - offsetX));
    setChosen(distances.indexOf(Math.min(...distances)));
  }

  return (
    <figure class="slot-chart">
      <div ref={element} style={{ height: `${height}px` }} onPointerMove={chooseNearest}>
        {width > 0 && (
          <svg width={width} height={height} aria-hidden="true">
            {point && (
              <line
                class="chart-cursor"
                x1={x(point.day)}
                x2={x(point.day)}
                y1={MARGIN.top}
                y2={bottom}
                stroke-width={Math.min(slotWidth, 40)}
              />
            )}
            {children({
              x,
              band: Math.max(1, Math.min(slotWidth * 0.66, 26)),
              range: [bottom, MARGIN.top],
              left,
              right,
            })}
            <line class="chart-axis" x1={left} x2={right} y1={bottom} y2={bottom} />
            {everyNth(axis.length, Math.ceil(axis.tickWidth / slotWidth)).map((slot) => (
              <text
                key={slot}
                x={Math.min(scale(slot), width + 16 - axis.tickWidth / 2)}
                y={height - 6}
                text-anchor="middle"
              >
                {axis.nameOf(slot)}
              </text>
            ))}
            <VersionMarks marks={marks} at={(day) => x(day) - slotWidth / 2} bottom={bottom} width={width} />
          </svg>
        )}
        <input
          type="range"
          aria-label={label}
          aria-valuetext={readout}
          max={points.length - 1}
          value={index}
          onInput={(event) => setChosen(event.currentTarget.valueAsNumber)}
        />
      </div>
      <figcaption class="small">{readout}</figcaption>
    </figure>
  );
}

function newOn(marks: VersionMark[], day: string): string[] {
  return marks
    .filter((mark) => mark.day === day)
    .map(({ label, returned }) => `${returned ? "Back to" : "New"} version: ${label}`);
}

/** Counted back from the last. */
function everyNth(slots: number, step: number): number[] {
  return Array.from({ length: Math.ceil(slots / Math.max(1, step)) }, (_, index) => slots - 1 - index * step);
}

/** Follows an element's width, so that a chart is drawn at its real size and its text is never stretched. */
function useWidth(): [RefObject<HTMLDivElement | null>, number] {
  const element = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const measure = (): void => setWidth(element.current?.clientWidth ?? 0);
    const observer = new ResizeObserver(measure);
    if (element.current) observer.observe(element.current);
    measure();
    return () => observer.disconnect();
  }, []);
  return [element, width];
}
