import type { JSX } from "preact";
import type { Measure } from "./reading.js";

export function Legend({ measures }: { measures: Measure[] }): JSX.Element {
  const keys = [
    { shown: measures.some((measure) => measure !== "failures"), mark: "chart-interval", text: "95% interval" },
    { shown: true, mark: "chart-count", text: "Cases scored that day" },
    {
      shown: measures.includes("failures"),
      mark: "chart-failed",
      text: "Failures found by checks; the other cases may have failed too",
    },
  ];
  return (
    <p class="meta legend">
      {keys.map(
        ({ shown, mark, text }) =>
          shown && (
            <span key={mark}>
              <svg width="9" height="12" aria-hidden="true">
                <rect class={mark} width="9" height="12" rx="1.5" />
              </svg>
              {text}
            </span>
          ),
      )}
      <span>
        <svg class="chart-marks" width="4" height="12" aria-hidden="true">
          <line x1="2" x2="2" y2="12" />
        </svg>
        A version's first day, or its return
      </span>
    </p>
  );
}
