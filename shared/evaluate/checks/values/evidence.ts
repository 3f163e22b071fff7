import { evidenceTextOf, isUnreadable } from "../../../core/conversation/text.js";
import type { CaseView } from "../../../core/conversation/view.js";
import { isRatingAttribute } from "../../../core/model/feedback.js";
import type { Message } from "../../../core/model/message.js";
import { oncePer } from "../../../core/util/collections.js";
import { toJson } from "../../../core/util/json.js";
import { SourceSearch, squash } from "../../../ingest/finders/source-search.js";
import { type Kind, placeholdersIn } from "../../../ingest/masking/placeholder.js";

interface Source {
  /** The message's index, and -1 for the agents' definitions. */
  at: number;
  role: Message["role"] | "definition";
  text: string;
}

/** What the agent could know: its instructions and tools, what the user and the tools told it, and what it gave the tools. */
export class Evidence {
  readonly sources: Source[];
  /** From this message on, the agent may have known things that are not on record. */
  private readonly blindFrom: number;
  /** The first source that has a placeholder of each kind. */
  private readonly maskedFrom = new Map<Kind, number>();
  private readonly searches = new Map<string, SourceSearch<Source>>();

  constructor({ case: subject, exchanges }: CaseView) {
    const { agents, messages, gaps, attributes, suppliedTools = [], references = [] } = subject;
    const contexts = references.flatMap(({ context }) => context ?? []);
    // A rating came afterwards, and must not change a score.
    const known = Object.fromEntries(Object.entries(attributes).filter(([key]) => !isRatingAttribute(key)));
    this.sources = [
      {
        at: -1,
        role: "definition",
        text: toJson([Object.values(agents), known, ...suppliedTools, ...contexts]).replace(/\\[nt]/g, " "),
      },
      ...messages.flatMap((message, at) => {
        const text = evidenceTextOf(message);
        return text || message.role === "tool" ? [{ at, role: message.role, text }] : [];
      }),
    ];
    for (const { at, text } of this.sources.toReversed()) {
      for (const { kind } of placeholdersIn(text)) this.maskedFrom.set(kind, at);
    }
    const gapTurn = gaps.reduce(
      (first, { kind, turn }) => (kind === "model_error" || kind === "distant_turns" ? first : Math.min(first, turn)),
      Number.POSITIVE_INFINITY,
    );
    const searchers = new Set(Object.keys(agents).filter((name) => agents[name]?.tools?.some(({ hosted }) => hosted)));
    const unseen = messages.findIndex(
      ({ parts, turn, author }) => turn >= gapTurn || parts.some(isUnreadable) || searchers.has(author),
    );
    // A log often leaves them out. Only an empty system message says that there were none.
    const isUninstructed = Object.values(agents).some(({ instructions }) => instructions === null);
    const unanswered = exchanges.find(({ result }) => !result);
    this.blindFrom = isUninstructed
      ? 0
      : Math.min(unseen < 0 ? messages.length : unseen, unanswered ? unanswered.at + 1 : messages.length);
  }

  /** Whether all that the agent had seen by that message is on record. If not, nothing can be called invented. */
  isCompleteAt(at: number): boolean {
    return at < this.blindFrom && !this.hasMasked(at, "mixed");
  }

  /** Whether the agent had seen, before that message, a value of one of these kinds that is now masked. */
  hasMasked(before: number, ...kinds: Kind[]): boolean {
    return kinds.some((kind) => (this.maskedFrom.get(kind) ?? before) < before);
  }

  /** Who gave the value first, before that message, whatever its letter case and punctuation. */
  sourceOf(value: string, before: number, only?: Source["role"]): Source["role"] | undefined {
    for (const fold of [undefined, squash]) {
      const key = `${only} ${fold?.name}`;
      const search =
        this.searches.get(key) ??
        new SourceSearch(
          this.sources.filter(({ role }) => role === (only ?? role)),
          fold,
        );
      this.searches.set(key, search);
      const found = search.firstWith(value);
      if (found && found.at < before) return found.role;
    }
    return undefined;
  }
}

export const evidenceOf = oncePer((view: CaseView): Evidence => new Evidence(view));
