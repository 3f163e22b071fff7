import { setImmediate } from "node:timers/promises";
import type { Catalog } from "../../core/ports.js";

const TURN_MILLISECONDS = 10;

/** SQLite answers at once, so a long job on the catalog would keep a server from all its requests. This one lets them in. */
export function yieldingCatalog(catalog: Catalog): Catalog {
  let turnEnd = 0;
  let pause: Promise<void> | undefined;
  async function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    if (performance.now() > turnEnd) {
      pause ??= setImmediate().then(() => {
        pause = undefined;
        turnEnd = performance.now() + TURN_MILLISECONDS;
      });
      await pause;
    }
    return work();
  }
  return {
    mostTerms: catalog.mostTerms,
    get: (...given) => inTurn(() => catalog.get(...given)),
    put: (...given) => inTurn(() => catalog.put(...given)),
    update: (...given) => inTurn(() => catalog.update(...given)),
    delete: (...given) => inTurn(() => catalog.delete(...given)),
    list: (...given) => inTurn(() => catalog.list(...given)),
    count: (...given) => inTurn(() => catalog.count(...given)),
    search: (...given) => inTurn(() => catalog.search(...given)),
    purge: (...given) => inTurn(() => catalog.purge(...given)),
  };
}
