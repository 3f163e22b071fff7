import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

export interface Asked {
  method: string;
  path: string;
  query: URLSearchParams;
  authorization?: string;
  body?: unknown;
}

/** A status, a body (text is sent as plain text) and headers. */
export type Reply = [number, unknown, Record<string, string>?];

/** A loopback server. What `fault` gives is sent in place of the answer; with `after`, once the request has had its effect. */
export async function serve(answer: (asked: Asked) => Reply) {
  const served: (Asked & { status: number; reply: unknown })[] = [];
  const server = createServer(async (request, response) => {
    const { pathname: path, searchParams: query } = new URL(request.url, "http://localhost");
    const sent = await text(request);
    const { method, headers } = request;
    const asked = {
      method,
      path,
      query,
      authorization: headers.authorization,
      body: sent ? JSON.parse(sent) : undefined,
    };
    const own = handle.fault(asked) || answer(asked);
    const [status, reply, more] = handle.after(asked) || own;
    served.push({ ...asked, status, reply });
    const isText = typeof reply === "string";
    response.writeHead(status, { "content-type": isText ? "text/plain" : "application/json", ...more });
    response.end(isText ? reply : JSON.stringify(reply));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const handle = {
    url: `http://127.0.0.1:${server.address().port}`,
    served,
    fault: (_: Asked): Reply | false => false,
    after: (_: Asked): Reply | false => false,
    async close() {
      server.closeAllConnections();
      await new Promise((done) => server.close(done));
    },
  };
  return handle;
}

export const millisecondsOf = ({ time }) => Number(time / 1_000_000n);
