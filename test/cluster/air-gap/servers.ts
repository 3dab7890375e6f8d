import type { ChildProcess } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createReadStream, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { outcomeOf, run, start } from "../../../lib/support/process";
import { eventually } from "../../helpers/live-project";
import { serverPrograms } from "./programs";

/** From a range for documentation. The test gives it to its own namespace's loopback. */
export const ADDRESS = "198.51.100.1";
export const REGISTRY = `${ADDRESS}:5000`;
export const USER = "puller";

const listens = (port: number) =>
  eventually(30, async () => {
    const socket = connect(port, ADDRESS);
    await once(socket, "connect");
    socket.destroy();
  });

/**
 * A company's servers: a proxy that wants a password, a registry with TLS and another, and a web server for the names
 * under `.test`. That one listens on loopback and no resolver knows its names, so only the proxy leads to it.
 */
export class Servers {
  readonly folder = mkdtempSync(join(tmpdir(), "kubeup-servers-"));
  readonly registryPassword = `${randomBytes(9).toString("hex")} "$x'\\:`;
  readonly proxyPassword = randomBytes(9).toString("hex");
  readonly proxyUrl = `http://staff:${this.proxyPassword}@${ADDRESS}:3128`;
  /** What the web server answers with, by URL. */
  readonly pages = new Map<string, string | { file: string }>();
  readonly served: string[] = [];
  readonly logs = { tinyproxy: "", "docker-registry": "" };
  ca: string;

  private readonly running: { child: ChildProcess; ended: Promise<unknown> }[] = [];
  private readonly web = createServer(({ url = "" }, response) => {
    const page = this.pages.get(url.replace(":80/", "/"));
    this.served.push(url.replace(":80/", "/"));
    if (typeof page === "object") createReadStream(page.file).pipe(response);
    else response.writeHead(page === undefined ? 404 : 200).end(page);
  });

  async start(): Promise<void> {
    await run("ip", ["address", "replace", `${ADDRESS}/32`, "dev", "lo"]);
    await once(this.web.listen(0, "127.0.0.1"), "listening");
    await Promise.all([this.startProxy(), this.startRegistry()]);
  }

  /** Calls the registry's API, with no password in any argument. */
  callRegistry(path: string, ...flags: string[]): Promise<string> {
    const login = Buffer.from(`${USER}:${this.registryPassword}`).toString("base64");
    const args = ["--fail-with-body", "--silent", "--cacert", "ca.crt", "--header", "@-", ...flags];
    return run("curl", [...args, `https://${REGISTRY}/v2/${path}`], {
      cwd: this.folder,
      input: `Authorization: Basic ${login}`,
    });
  }

  async stop(): Promise<void> {
    for (const { child } of this.running) child.kill("SIGKILL");
    await Promise.all(this.running.map(({ ended }) => ended));
    this.web.close().closeAllConnections();
    rmSync(this.folder, { recursive: true, force: true });
  }

  async remove(): Promise<void> {
    await this.stop();
    await run("ip", ["address", "delete", `${ADDRESS}/32`, "dev", "lo"]);
  }

  private async launch(program: keyof Servers["logs"], args: string[], port: number): Promise<void> {
    const child = start(join(await serverPrograms(), "usr/bin", program), args, { cwd: this.folder });
    this.running.push({ child, ended: outcomeOf(child, (line) => (this.logs[program] += `${line}\n`)) });
    await listens(port);
  }

  private startProxy(): Promise<void> {
    const settings = [
      `Listen ${ADDRESS}`,
      "Port 3128",
      "MaxClients 100",
      "Timeout 300",
      "LogLevel Connect",
      `BasicAuth staff ${this.proxyPassword}`,
      `Upstream http 127.0.0.1:${(this.web.address() as AddressInfo).port} ".test"`,
    ];
    writeFileSync(join(this.folder, "tinyproxy.conf"), `${settings.join("\n")}\n`);
    return this.launch("tinyproxy", ["-d", "-c", "tinyproxy.conf"], 3128);
  }

  private async startRegistry(): Promise<void> {
    const cwd = this.folder;
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", "tls.pem"];
    const names = ["-subj", "/CN=registry", "-addext", `subjectAltName=IP:${ADDRESS}`];
    await run("openssl", ["req", "-x509", ...key, ...names, "-days", "2", "-out", "ca.crt"], { cwd });
    this.ca = readFileSync(join(cwd, "ca.crt"), "utf8");
    // The registry reads only bcrypt, which the system's crypt(3) has.
    const hash = await run("perl", ["-e", "print crypt(<STDIN>, '$2b$04$' . '.' x 22)"], {
      input: this.registryPassword,
    });
    writeFileSync(join(cwd, "htpasswd"), `${USER}:${hash}\n`);
    const settings = {
      version: "0.1",
      log: { level: "error" },
      storage: { filesystem: { rootdirectory: join(cwd, "images") } },
      http: { addr: REGISTRY, tls: { certificate: "ca.crt", key: "tls.pem" } },
      auth: { htpasswd: { realm: "test", path: "htpasswd" } },
    };
    writeFileSync(join(cwd, "registry.yaml"), JSON.stringify(settings));
    await this.launch("docker-registry", ["serve", "registry.yaml"], 5000);
  }
}
