import type { JSX } from "preact";
import type { Rating } from "../../../shared/core/model/feedback.js";
import { Badge } from "../../../shared/ui/components/badge.js";
import { TimeAgo } from "../components/time.js";

/** What was said of a session. Only a monitor knows which values are bad, so none is coloured. */
export function Ratings({ ratings }: { ratings: Rating[] }): JSX.Element | null {
  if (ratings.length === 0) return null;
  return (
    <section class="card padded ratings" aria-label="Ratings">
      {ratings.map(({ name, value, label, comment, time }) => (
        <div key={name}>
          <p class="chips">
            <span>
              Rated <bdi class="name">{name}</bdi>
            </span>
            <Badge>
              <bdi>{label === undefined ? String(value) : `${label} (${value})`}</bdi>
            </Badge>
            <span class="muted small">
              <TimeAgo time={time} />
            </span>
          </p>
          {comment && <blockquote dir="auto">{comment}</blockquote>}
        </div>
      ))}
    </section>
  );
}
