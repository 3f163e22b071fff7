// What the terminal and the console say of a calibration.

import type { Share } from "../../core/stats/agreement.js";
import type { Calibration } from "./calibrate.js";

export interface CalibrationFigure {
  name: string;
  /** A share, or a plain number. */
  value: Omit<Share, "of"> | number | null;
  note: string;
}

/** A pass rate that rests on checks is left out, unless the labels have corrected it. */
export function calibrationFigures(calibration: Calibration, judged: boolean): CalibrationFigure[] {
  const { agreement, kappa, precision, recall, falseAlarmRate, passRate, correctedPassRate: corrected } = calibration;
  const { caught, missed, falseAlarms, cleared } = calibration.confusion;
  return [
    { name: "Agreement", value: agreement, note: "" },
    { name: "Kappa", value: kappa, note: "0 is chance, 1 is full agreement" },
    {
      name: "Precision",
      value: precision,
      note: `you failed ${caught} of the ${caught + falseAlarms} that lossmap failed`,
    },
    { name: "Recall", value: recall, note: `lossmap failed ${caught} of the ${caught + missed} that you failed` },
    {
      name: "False alarms",
      value: falseAlarmRate,
      note: `lossmap failed ${falseAlarms} of the ${falseAlarms + cleared} that you passed`,
    },
    ...(judged ? [{ name: "Pass rate", value: passRate, note: "as judged" }] : []),
    {
      name: "Corrected pass rate",
      value: corrected,
      note: corrected
        ? "of the scored cases, allowing for these errors"
        : "label cases that lossmap passed, and some that it failed",
    },
  ];
}
