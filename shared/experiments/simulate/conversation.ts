import { textOf } from "../../core/conversation/text.js";
import { type Agent, type Case, UNNAMED_AGENT } from "../../core/model/case.js";
import { FORMAT_VERSION } from "../../core/model/format.js";
import { ENDING_KEY, type Ending } from "../../core/model/simulation.js";
import { maskCase } from "../../ingest/masking/mask-case.js";
import type { Masker } from "../../ingest/masking/masker.js";
import { unmask } from "../../ingest/masking/placeholder.js";
import { callsOf } from "../../ingest/telemetry/content/draft.js";
import type { Entry } from "../../ingest/telemetry/conversations/conversation.js";
import { agentKey, Transcript } from "../../ingest/telemetry/transcript.js";
import type { Turn } from "./agents/agent.js";
import type { Scenario } from "./scenarios.js";
import type { UserView } from "./user.js";

/** Who is being tested, as far as the command or the agent has said. */
export interface Subject {
  name?: string;
  version?: string;
  /** The entry agent's, from a file. */
  instructions?: string;
  published?: Record<string, Agent>;
}

export const HIDDEN_TOOLS = "The agent may have called tools. Neither calls nor results are on record.";
const GAPS: Partial<Record<Ending, Omit<Case["gaps"][number], "turn">>> = {
  crash: { kind: "model_error", detail: "The agent ended the turn with an error." },
  timeout: { kind: "model_error", detail: "The agent did not answer in time." },
  user_fault: { kind: "not_understood", detail: "The simulated user was at fault, and not the agent." },
  client_tool: { kind: "not_understood", detail: "The agent asked its client to run a tool, and lossmap runs none." },
};

/** One play of a scenario. The agent gets the real values; the user's model and the disk get them masked. */
export class Conversation {
  readonly #turns: (Turn & { asked: string })[] = [];
  readonly #values = new Map<string, string>();
  readonly #masker: Masker | undefined;
  readonly #told: Omit<UserView, "said">;

  constructor(
    private readonly scenario: Scenario,
    private readonly labels: Pick<Case, "id" | "conversationId" | "startTime">,
    private readonly subject: Subject,
    masker: Masker | undefined,
  ) {
    const noting = masker?.noting(this.#values);
    const told = { plan: scenario.plan ?? "", persona: scenario.persona };
    this.#told = noting?.value(told) ?? told;
    // A value that only its label in the plan gives away is still a secret when the user says it alone.
    this.#masker = noting?.withValuesOf(this.#told) ?? noting;
  }

  add(asked: string, turn: Turn): void {
    const last = turn.entries.at(-1)?.draft;
    // Words before an error, such as "Let me look", must not pass for the turn's reply.
    const isSilent = turn.error === undefined ? !last : last?.role === "assistant" && callsOf(last).length === 0;
    const silence: Entry = { draft: { role: "assistant", parts: [{ type: "text", content: "" }] } };
    this.#turns.push({ ...turn, asked, entries: isSilent ? [...turn.entries, silence] : turn.entries });
  }

  /** The last step is a call with no result. */
  awaitsTool(): boolean {
    return callsOf(this.#turns.at(-1)?.entries.at(-1)?.draft).length > 0;
  }

  mask(text: string): string {
    return this.#masker?.value(text) ?? text;
  }

  unmask(text: string): string {
    return unmask(text, this.#values);
  }

  view(): UserView {
    const { messages } = this.toCase("finished");
    const said = messages.flatMap((message): UserView["said"] => {
      const text = textOf(message);
      const isAside = message.role === "tool" || (text === "" && message.parts.some(({ type }) => type !== "text"));
      return isAside ? [] : [{ by: message.role === "user" ? "user" : "agent", text }];
    });
    const repeats = this.#masker?.withValuesOf([this.#told, messages]);
    return { ...(repeats?.value(this.#told) ?? this.#told), said };
  }

  toCase(ending: Ending): Case {
    const { scenario, subject } = this;
    const firstAuthor = this.#turns.flatMap(({ entries }) => entries).find(({ author }) => author)?.author;
    const ownName = Object.keys(subject.published ?? {})[0] ?? firstAuthor;
    const name = subject.name ?? ownName ?? scenario.agent;
    const entryAgent = agentKey(name ?? UNNAMED_AGENT);
    const keyOf = (author: string | undefined): string =>
      !author || author === ownName ? entryAgent : agentKey(author);

    const transcript = new Transcript();
    const known = this.#definition(ownName);
    const hidesTools = known.tools?.length !== 0 && !this.#turns.some(({ showsTools }) => showsTools);
    for (const { asked, entries, error } of this.#turns) {
      const request: Entry = { draft: { role: "user", parts: [{ type: "text", content: asked }] } };
      const origin = { traceId: null, spanId: null };
      transcript.addAll(
        [request, ...entries].map(({ draft, author }) => ({ draft, origin: { ...origin, author: keyOf(author) } })),
      );
      // Any gap would excuse an empty reply.
      const hasSpoken = entries.some(({ draft }) =>
        draft.parts.some((part) => part.type === "text" && part.content.trim()),
      );
      if (hidesTools && hasSpoken && error === undefined) transcript.addGap("missing_content", HIDDEN_TOOLS);
    }
    const gap = GAPS[ending];
    if (gap) transcript.addGap(gap.kind, gap.detail);

    const agents = new Map(Object.entries(subject.published ?? {}).map(([each, agent]) => [keyOf(each), agent]));
    // With tools on record and no call, the agent would seem to have left them unused.
    agents.set(entryAgent, hidesTools ? { ...known, tools: null } : known);
    for (const { author } of transcript.messages) {
      if (author !== "user" && !agents.has(author))
        agents.set(author, { description: null, instructions: null, tools: null });
    }
    const made: Case = {
      formatVersion: FORMAT_VERSION,
      ...this.labels,
      scope: "session",
      traceIds: [],
      agent: name === null ? null : entryAgent,
      agentVersion: subject.version ?? null,
      attributes: { ...scenario.attributes, eval_id: scenario.id, [ENDING_KEY]: ending },
      agents: Object.fromEntries(agents),
      messages: transcript.messages,
      gaps: transcript.gaps,
      ...(scenario.references.length > 0 && { references: scenario.references }),
    };
    return this.#masker ? maskCase(this.#masker, made) : made;
  }

  /** What the agent says of itself is of the version that runs, so it outranks a file. */
  #definition(ownName: string | undefined): Agent {
    const { published = {}, instructions } = this.subject;
    const sources: (Partial<Agent> | undefined)[] = [
      ...this.#turns.map(({ self }) => self),
      published[ownName ?? ""],
      { instructions },
    ];
    const first = <Key extends keyof Agent>(key: Key): Agent[Key] | null =>
      sources.find((source) => source?.[key])?.[key] ?? null;
    return { description: first("description"), instructions: first("instructions"), tools: first("tools") };
  }
}
