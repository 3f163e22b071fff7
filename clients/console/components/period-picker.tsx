import type { JSX } from "preact";
import { narrow, useAddress } from "../shell/address.js";
import { Segmented } from "./tabs.js";

const PERIODS = [
  { value: undefined, label: "Latest" },
  { value: "7d", label: "7 days" },
  { value: "30d", label: "30 days" },
  { value: "90d", label: "90 days" },
];

/** The days of an agent's scores that a page covers. The address keeps them as `since`. */
export function PeriodPicker(): JSX.Element {
  const { since } = useAddress().query;
  return <Segmented label="Period" options={PERIODS} value={since} onChange={(since) => narrow({ since })} />;
}
