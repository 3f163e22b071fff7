import { useMutation } from "@tanstack/preact-query";
import type { JSX } from "preact";
import { read } from "../api/client.js";
import type { Action } from "../api/hooks.js";
import { ActionError, LinkButton } from "./button.js";

/** A browser tells the page nothing of a download that is refused, so the server is asked first. */
export function useDownload(): Action<string> {
  return useMutation({
    async mutationFn(href: string) {
      const answer = await fetch(href, { method: "HEAD" }).catch(() => undefined);
      // Only the answer to a GET says why.
      if (!answer?.ok) await read(fetch(href));
      Object.assign(document.createElement("a"), { href, download: "" }).click();
    },
  });
}

/** The attributes of a link that downloads. */
export function downloadLink(action: Action<string>, href: string): { href: string; onClick(event: Event): void } {
  return {
    href,
    onClick(event) {
      event.preventDefault();
      if (!action.isPending) action.mutate(href);
    },
  };
}

export function DownloadButton({ href, ...look }: { href: string; kind?: "primary"; children: string }): JSX.Element {
  const download = useDownload();
  return (
    <>
      <LinkButton icon="download" {...look} {...downloadLink(download, href)} />
      <ActionError error={download.error} />
    </>
  );
}
