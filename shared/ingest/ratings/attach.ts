import type { Case } from "../../core/model/case.js";
import { type AnchoredRating, attributesOfRating, RATING_LIMITS } from "../../core/model/feedback.js";
import { compareText } from "../../core/util/collections.js";
import { toJson } from "../../core/util/json.js";
import type { Masker } from "../masking/masker.js";
import type { Session } from "../telemetry/sessions/session.js";
import { type Anchors, anchorsOfCase, belongsTo, listAnchors, namedBy } from "./anchors.js";

/** A tie goes by the values, so that the order of arrival never matters. */
export function newestFirst(a: AnchoredRating, b: AnchoredRating): number {
  return compareText(b.time, a.time) || compareText(toJson([b.value, b.label]), toJson([a.value, a.label]));
}

/** Of those that belong to the session, the latest of each name. In the order of their names. */
export function latestFor<Each extends AnchoredRating>(session: Anchors, ratings: Each[]): Each[] {
  const own = ratings.filter((rating) => belongsTo(session, rating)).sort(newestFirst);
  const latest = new Map(own.reverse().map((rating) => [rating.name, rating]));
  return [...latest.values()].sort((a, b) => compareText(a.name, b.name)).slice(0, RATING_LIMITS.names);
}

export function attributesOf(ratings: AnchoredRating[]): Case["attributes"] {
  const attributes: Case["attributes"] = {};
  for (const { name, value, label } of ratings) {
    const [ofValue, ofLabel] = attributesOfRating(name);
    attributes[ofValue] = value;
    if (label !== undefined) attributes[ofLabel] = label;
  }
  return attributes;
}

/** A rating is of the whole session, so each of its turns has it too. */
export function withRatings(whole: Session, ratings: AnchoredRating[]): Session {
  if (ratings.length === 0) return whole;
  const added = attributesOf(ratings);
  // A case that a run kept may have the label of an earlier rating.
  const replaced = new Set(ratings.flatMap(({ name }) => attributesOfRating(name)));
  const rated = <Part extends Pick<Case, "attributes">>(part: Part): Part => ({
    ...part,
    attributes: {
      ...Object.fromEntries(Object.entries(part.attributes).filter(([key]) => !replaced.has(key))),
      ...added,
    },
  });
  return { ...whole, session: rated(whole.session), turns: whole.turns.map(rated) };
}

/** Gives a session its ratings, from all those of an input. */
export function raterOf(ratings: AnchoredRating[], masker: Masker | undefined): (session: Session) => Session {
  if (ratings.length === 0) return (session) => session;
  const byAnchor = new Map<string, AnchoredRating[]>();
  for (const rating of ratings) {
    for (const anchor of namedBy(rating)) byAnchor.get(anchor)?.push(rating) ?? byAnchor.set(anchor, [rating]);
  }
  return (session) => {
    const anchors = anchorsOfCase(session.session, masker);
    const near = listAnchors(anchors).flatMap((anchor) => byAnchor.get(anchor) ?? []);
    return withRatings(session, latestFor(anchors, near));
  };
}
