import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { PYTHON } from "../../tools/emulators";

/** As this account, a test can publish what passes for an Ubuntu image. */
const CANONICAL = "099720109477";

/** An emulated AWS on loopback. It ends with the test's process, when its input closes. */
export class Moto {
  static async start(): Promise<Moto> {
    const env = { ...process.env, MOTO_EC2_LOAD_DEFAULT_AMIS: "false", MOTO_ACCOUNT_ID: CANONICAL };
    const server = spawn(PYTHON, [join(__dirname, "moto-server.py")], { env, stdio: ["pipe", "pipe", "inherit"] });
    const [port] = await Promise.race([once(server.stdout, "data"), once(server, "exit").then(() => [])]);
    if (port === undefined) throw new Error("moto did not start.");
    return new Moto(server, `http://127.0.0.1:${String(port).trim()}`);
  }

  private constructor(
    private readonly server: ChildProcess,
    readonly url: string,
  ) {}

  /** Calls EC2 in eu-west-1, and returns the XML. */
  async ec2(action: string, parameters: Record<string, string> = {}): Promise<string> {
    const response = await fetch(this.url, {
      method: "POST",
      headers: {
        Authorization: "AWS4-HMAC-SHA256 Credential=test/20260101/eu-west-1/ec2/aws4_request, Signature=0",
      },
      body: new URLSearchParams({ Action: action, Version: "2016-11-15", ...parameters }),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${action}: ${text}`);
    return text;
  }

  publishUbuntu(serial: string): Promise<string> {
    return this.ec2("RegisterImage", { Name: `ubuntu/images/hvm-ssd-gp3/ubuntu-noble-24.04-amd64-server-${serial}` });
  }

  stop(): void {
    this.server.kill();
  }
}
