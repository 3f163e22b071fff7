import type { JSX } from "preact";
import { api } from "../api/client.js";
import { useGet } from "../api/hooks.js";
import { useCaller } from "../shell/caller.js";

/** How whoever runs the server gives its judge a price for all runs and monitors. */
function HowToSetPrice(): JSX.Element {
  return useCaller().place === "cloud" ? (
    <>
      set <code>judge.price</code> in the deployment's Terraform
    </>
  ) : (
    <>
      start the server with <code>--judge-price IN,OUT</code>
    </>
  );
}

/** Stands beside a daily budget, which holds nothing while calls have no price. */
export function UnknownPriceNote(): JSX.Element | null {
  const { judge } = useCaller();
  if (!useGet(api["run-defaults"], { query: {} }).data?.needsPrice) return null;
  return (
    <p class="padded small text-warn" role="note">
      The price of {judge} is unknown, so only the daily calls limit what the judge spends. For the budget to hold too,{" "}
      <HowToSetPrice />, in US dollars for a million tokens.
    </p>
  );
}
