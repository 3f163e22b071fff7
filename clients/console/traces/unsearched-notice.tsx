import type { JSX } from "preact";
import type { Unsearched } from "../../../shared/core/model/stored.js";
import { countOf } from "../../../shared/core/wording/figures.js";
import { Notice } from "../../../shared/ui/components/notice.js";
import { formatTime } from "../../../shared/ui/format-time.js";
import { Button } from "../components/button.js";
import { refine } from "../shell/address.js";

export function UnsearchedNotice({ unsearched, next }: { unsearched: Unsearched; next: string | null }): JSX.Element {
  const { before, waiting, inPart } = unsearched;
  return (
    <Notice tone="warn" title="Not everything was searched">
      {before && next && (
        <p class="chips">
          This deployment searches a stretch at a time, and has come back to {formatTime(before)}.
          <Button onClick={() => refine({ cursor: next })}>Search further back</Button>
        </p>
      )}
      {waiting > 0 && <p>Still being indexed: up to {countOf(waiting, "session")}. This list follows by itself.</p>}
      {inPart > 0 && <p>Too long to be indexed whole, or no longer readable: {countOf(inPart, "session")}.</p>}
    </Notice>
  );
}
