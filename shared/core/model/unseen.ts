import type { Summary } from "./summary.js";

/** The share of a run's input that may go unseen before a gate fails and a comparison warns. */
export const MOST_UNSEEN = 0.05;

/** What a metric's figures say nothing of, for want of data. Cases to which it does not apply are not among them. */
export interface Unseen {
  /** Of all the input. */
  share: number;
  unread: number;
  missingData: number;
  noReference: number;
  cut: number;
}

/** With no metric, only what was rejected counts. */
function unseenOf(summary: Summary, metricName?: string): Unseen {
  const { cases, excluded, rejected, unread = rejected, metrics } = summary;
  const metric = metricName !== undefined && Object.hasOwn(metrics, metricName) ? metrics[metricName] : undefined;
  const { missing_data: missingData = 0, no_reference: noReference = 0 } = metric?.unscored ?? {};
  const cut = metric?.cut ?? 0;
  // Records are rejected before any filter or sample, so they are a share of all that was read.
  const unreadShare = unread / (unread + cases + excluded || 1);
  const share = unreadShare + ((1 - unreadShare) * (missingData + noReference + cut)) / (cases || 1);
  return { share, unread, missingData, noReference, cut };
}

/** That of the metric which saw least, among those named that scored anything. */
export function mostUnseenOf(summary: Summary, names = Object.keys(summary.metrics)): Unseen & { metric?: string } {
  return names
    .filter((name) => summary.metrics[name]?.scored)
    .map((metric) => ({ ...unseenOf(summary, metric), metric }))
    .reduce<Unseen>((most, each) => (each.share > most.share ? each : most), unseenOf(summary));
}
