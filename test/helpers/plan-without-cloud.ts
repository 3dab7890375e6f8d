import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type Project, succeeded } from "./project";

/**
 * The JSON of a first plan by the real providers. Google's asks who it is and retries for minutes unless it is refused,
 * so all its requests go to a proxy on loopback that refuses them.
 */
export async function planWithoutCloud(project: Project): Promise<string> {
  const proxy = createServer((_request, response) => response.writeHead(403).end());
  proxy.on("connect", (_request, socket) => socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n"));
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  try {
    const host = `127.0.0.1:${(proxy.address() as AddressInfo).port}`;
    Object.assign(project.env, {
      GOOGLE_OAUTH_ACCESS_TOKEN: "test",
      HTTPS_PROXY: `http://${host}`,
      GCE_METADATA_HOST: host,
    });
    await project.synth();
    succeeded(await project.terraform("plan", "-input=false", "-no-color", "-out=plan"));
    return succeeded(await project.terraform("show", "-json", "plan")).stdout;
  } finally {
    proxy.close();
  }
}
