import type { JSX } from "preact";
import type { Scope } from "../../../shared/core/model/case.js";
import { isSearch, SEARCH_FIELDS } from "../../../shared/core/model/search.js";
import type { SessionFilter, StoreSelection } from "../../../shared/core/model/selection.js";
import type { Unsearched } from "../../../shared/core/model/stored.js";
import { countOf } from "../../../shared/core/wording/figures.js";
import { api, RequestError } from "../api/client.js";
import { type Query, useGet } from "../api/hooks.js";
import { useRefresh } from "../api/refresh.js";
import { throughDay } from "../api/through-day.js";
import { Button } from "../components/button.js";
import { PagedTable } from "../components/data-table.js";
import { EmptyState } from "../components/empty-state.js";
import { Loaded } from "../components/loaded.js";
import { narrow, useAddress } from "../shell/address.js";
import { columnsOf, SCOPE_TITLES, type Ticks, tickColumn } from "./columns.js";
import type { Stored } from "./figures.js";
import { StoredFilters } from "./stored-filters.js";
import { UnsearchedNotice } from "./unsearched-notice.js";

const HOW_WORDS_MATCH =
  "Every word must be there. One of three letters or more also finds words that start with it. Numbers and codes must be whole.";
const NO_SEARCH = Object.fromEntries(SEARCH_FIELDS.map((field) => [field, undefined]));
const NO_FILTER = {
  ...NO_SEARCH,
  agent: undefined,
  agentVersion: undefined,
  since: undefined,
  until: undefined,
  id: undefined,
};

interface StoredPage {
  items: Stored[];
  next: string | null;
  total: number | null;
  unsearched?: Unsearched | null;
}

interface Listed {
  scope: Scope;
  filter: SessionFilter & { attribute?: string };
  list: Query<StoredPage>;
  /** What the list stands for. Where a search has not counted all its matches, that is the rows that it shows. */
  all: { selection: StoreSelection; count: number | undefined };
}

/** The page of sessions or traces that the address asks for. */
export function useStoredList(limit?: number): Listed {
  const { query } = useAddress();
  const { scope: wanted, agent, agentVersion, since, until, id, cursor, live } = query;
  const scope = wanted === "trace" ? wanted : "session";
  const common = { agent, agentVersion, since, until: throughDay(until), id };
  const searched = scope === "session" ? SEARCH_FIELDS.map((field) => [field, query[field]?.trim() || undefined]) : [];
  const filter: Listed["filter"] = { ...common, ...Object.fromEntries(searched) };
  const every = useRefresh();
  // A search costs too much to repeat for new arrivals.
  const refresh = ({ unsearched }: StoredPage): number | false =>
    (isSearch(filter) ? Boolean(unsearched?.waiting) : !cursor && live !== "off") && every();
  const [page, options] = [
    { cursor, limit },
    { keep: true, refresh },
  ];
  // Apart, so that neither view shows the other's rows while it loads.
  const sessions = useGet(
    api.sessions,
    { query: { ...filter, ...page } },
    { ...options, enabled: scope === "session" },
  );
  const traces = useGet(api.traces, { query: { ...common, ...page } }, { ...options, enabled: scope === "trace" });
  const list: Query<StoredPage> = scope === "session" ? sessions : traces;
  if (!list.data || isCounted(list.data)) {
    return { scope, filter, list, all: { selection: { filter }, count: list.data?.total ?? undefined } };
  }
  const ids = list.data.items.flatMap(({ id, problem }) => (problem ? [] : id));
  return { scope, filter, list, all: { selection: { ids }, count: ids.length } };
}

function isCounted({ total, unsearched }: StoredPage): boolean {
  return total !== null && !unsearched?.waiting;
}

interface Props {
  ticks?: Ticks;
  limit?: number;
  /** Shown while nothing at all is stored. */
  whenEmpty?: JSX.Element;
}

export function StoredList({ ticks, limit, whenEmpty }: Props): JSX.Element {
  const { scope, filter, list } = useStoredList(limit);
  const { cursor, live } = useAddress().query;
  const isNarrowed = Boolean(cursor) || Object.values(filter).some(Boolean);
  const clear = isNarrowed && <Button onClick={() => narrow(NO_FILTER)}>Clear the filters</Button>;
  function changeScope(next: Scope): void {
    if (next === scope) return;
    ticks?.onChange(new Set());
    narrow({ ...NO_SEARCH, scope: next });
  }
  const table = (page: StoredPage): JSX.Element => (
    <div class="card stored-list">
      <div class="list-bar small">
        <p class="muted">
          {page.total === null ? `${countOf(page.items.length, scope)} on this page` : countOf(page.total, scope)}
          {ticks && ticks.ids.size > 0 && `, ${ticks.ids.size} ticked`}
        </p>
        {filter.search && <p class="muted">{HOW_WORDS_MATCH}</p>}
        {!cursor && !isSearch(filter) && (
          <label class="chips" title="Shows new arrivals as they come">
            <input
              type="checkbox"
              checked={live !== "off"}
              onChange={({ currentTarget }) => narrow({ live: currentTarget.checked ? undefined : "off" })}
            />
            Live
          </label>
        )}
      </div>
      <PagedTable
        label={`${SCOPE_TITLES[scope]}s`}
        columns={[...(ticks ? [tickColumn(ticks, page.items)] : []), ...columnsOf(scope)]}
        page={page}
      />
    </div>
  );
  const none = ({ unsearched }: StoredPage): JSX.Element => {
    const title = unsearched
      ? "No match in the part that was searched"
      : `No ${cursor ? "further " : ""}${scope} matches`;
    return (
      <EmptyState icon={isNarrowed ? "search" : "trace"} title={isNarrowed ? title : `No ${scope}s yet`}>
        <p>{hintFor(filter)}</p>
        {clear}
      </EmptyState>
    );
  };
  return (
    <div class="stack">
      <StoredFilters scope={scope} filter={filter} onScope={changeScope} />
      {list.error instanceof RequestError && list.error.status === 400 ? (
        <div role="alert" class="failure">
          <EmptyState icon="warning" title="This filter cannot be used">
            <p dir="auto">{list.error.message}</p>
            {clear}
          </EmptyState>
        </div>
      ) : (
        <Loaded query={list}>
          {(page) => (
            <>
              {page.unsearched && <UnsearchedNotice unsearched={page.unsearched} next={page.next} />}
              {page.items.length > 0 ? table(page) : (!isNarrowed && whenEmpty) || none(page)}
            </>
          )}
        </Loaded>
      )}
    </div>
  );
}

function hintFor(filter: SessionFilter): string {
  const masked = "A masked value is found only by its placeholder.";
  if (filter.id) return "An id must be given whole.";
  if (filter.search) return `${HOW_WORDS_MATCH} Punctuation alone is not searched. ${masked}`;
  if (filter.user || filter.attribute) return `A user's id, or an attribute's name and value, must be whole. ${masked}`;
  return isSearch(filter)
    ? "Sessions appear here soon after their evaluation ends."
    : "Those that arrive will show up here.";
}
