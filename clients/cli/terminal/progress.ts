import { clearLine, cursorTo } from "node:readline";
import { SingleBar } from "cli-progress";
import { formatDistanceStrict } from "date-fns/formatDistanceStrict";
import type { Log } from "../../../shared/core/ports.js";
import { countOf } from "../../../shared/core/wording/figures.js";
import type { RunProgress } from "../../../shared/engine/runs/progress.js";
import { plain } from "./plain.js";

const STEPS = 1000;

/** A bar on standard error. Where that is no terminal, a line now and then shows that a long run is alive. */
export class Progress {
  private readonly interactive = Boolean(process.stderr.isTTY);
  private readonly bar = new SingleBar({
    format: "{bar} {percentage}%  {activity}",
    barCompleteChar: "█",
    barIncompleteChar: "░",
    barsize: 28,
    clearOnComplete: true,
    gracefulExit: false,
    forceRedraw: true,
  });
  private timer: NodeJS.Timeout | undefined;
  private answers = 0;
  private readonly told = new Set<string>();
  private notice = { text: "", until: 0 };

  readonly log: Log = (entry) => {
    if (entry.event === "judge_answered") this.answers++;
    else if (entry.event === "fetch_planned") this.tell(describeFetch(entry));
    else if (entry.event === "judge_halted") this.notice = { text: entry.reason, until: Number.POSITIVE_INFINITY };
    else if (entry.event === "judge_waiting" && this.notice.until < Date.now() + entry.milliseconds) {
      const text = entry.isOpenEnded
        ? entry.cause
        : `waiting ${Math.ceil(entry.milliseconds / 1000)} s: ${entry.cause}`;
      this.notice = { text, until: Date.now() + entry.milliseconds };
    }
  };

  /** Writes a line that stays, above the bar. The same line is not written twice. */
  tell(line: string): void {
    if (this.told.has(line)) return;
    this.told.add(line);
    if (this.interactive) {
      cursorTo(process.stderr, 0);
      clearLine(process.stderr, 0);
    }
    process.stderr.write(`${plain(line)}\n`);
  }

  start(read: () => Promise<RunProgress>, pollMilliseconds: number): void {
    if (this.interactive) this.bar.start(STEPS, 0, { activity: "Starting" });
    // A reading that fails only leaves the bar as it was.
    const refresh = (): Promise<void> =>
      read().then(
        (progress) => this.draw(progress),
        () => {},
      );
    this.timer = setInterval(refresh, this.interactive ? pollMilliseconds : 30_000);
  }

  stop(): void {
    clearInterval(this.timer);
    this.timer = undefined;
    this.bar.stop();
  }

  private draw({ activity, share }: RunProgress): void {
    if (!this.timer) return;
    const answers = this.answers > 0 ? [countOf(this.answers, "model answer")] : [];
    const text = plain(
      [activity, ...answers, ...(this.notice.until > Date.now() ? [this.notice.text] : [])].join(", "),
    );
    if (this.interactive) this.bar.update(Math.floor(share * STEPS), { activity: text });
    else process.stderr.write(`${Math.floor(share * 100)}%  ${text}\n`);
  }
}

function describeFetch({ source, traces, seconds }: { source: string; traces: number; seconds: number }): string {
  if (seconds === 0) return `${source}: ${traces > 0 ? countOf(traces, "trace") : "nothing"} to read.`;
  const time = formatDistanceStrict(0, seconds * 1000, { roundingMethod: "ceil" });
  if (traces > 0) return `${source}: ${countOf(traces, "trace")} to read, which its quotas allow in about ${time}.`;
  return `${source}: waiting about ${time} for the latest traces.`;
}
