import type { Construct } from "constructs";
import { loadYaml } from "../../support/load-yaml";
import { addLocal, stringToken } from "../../terraform/pieces";
import { isToken, literalText } from "../../terraform/text";
import { SSH_USER } from "./ssh-keys";

const BOUNDARY = "kubeup-user-data";
const CLOUD_CONFIG = /^#cloud-config[ \t]*\r?\n/;

/** Lists add up, and the first part to set a value keeps it. By default a later part would drop the login. */
const MERGE = "list(append)+dict(no_replace,recurse_list)+str()";

/** Room for a key that is not known at synth: a 4096-bit RSA key takes 725 bytes. */
const PENDING_KEY_BYTES = 750;

export interface UserDataRequest {
  readonly cluster: string;
  /** Names the Terraform values that it may need, such as `pool_web`. */
  readonly piece: string;
  /** From `firstKeys`. */
  readonly keys: string;
  /** The user's documents. Where two set the same value, the earlier wins. */
  readonly cloudInit?: readonly (string | undefined)[];
}

export interface UserData {
  /** Ready to be a Terraform attribute. */
  readonly text: string;
  /** An estimate, if it holds tokens. */
  readonly bytes: number;
}

function login(keys: string): string {
  return [
    "#cloud-config",
    "ssh_pwauth: false",
    "users:",
    `  - name: ${SSH_USER}`,
    "    shell: /bin/bash",
    '    sudo: "ALL=(ALL) NOPASSWD:ALL"',
    `    ssh_authorized_keys: ${keys}`,
    "",
  ].join("\n");
}

function part(content: string, body: string, isBase64: boolean): string {
  // cloud-init tells the kind of a plain part from its first line, which a token may hide until Terraform runs.
  const type = CLOUD_CONFIG.test(content) ? "cloud-config" : "plain";
  const headers = [`Content-Type: text/${type}`, `Merge-Type: ${MERGE}`];
  return [`--${BOUNDARY}`, ...headers, ...(isBase64 ? ["Content-Transfer-Encoding: base64"] : []), "", body].join("\n");
}

function archive(parts: readonly string[]): string {
  const headers = [`Content-Type: multipart/mixed; boundary="${BOUNDARY}"`, "MIME-Version: 1.0", ""];
  return [...headers, ...parts, `--${BOUNDARY}--`, ""].join("\n");
}

/** Only plain ASCII comes through both Terraform and cloud-init's MIME parser unchanged. */
function usersPart(content: string): string {
  const isPlain = /^[\t\n -~]*$/.test(content) && !content.includes(BOUNDARY) && !isToken(content);
  return part(content, isPlain ? content : Buffer.from(content).toString("base64"), !isPlain);
}

/** A machine's user data: the login, and the user's own documents for cloud-init to merge with it. */
export function userData(scope: Construct, { cluster, piece, keys, cloudInit = [] }: UserDataRequest): UserData {
  const own = login(keys);
  const documents = cloudInit.filter((content) => content !== undefined);
  const whole = (parts: string[]): string => (parts.length > 0 ? archive([part(own, own, false), ...parts]) : own);
  const parts = documents.map((content, index) => {
    if (!isToken(content)) return usersPart(content);
    const local = addLocal(scope, cluster, `${piece}_cloud_init_${index}`, () => literalText(content));
    return part(content, stringToken(scope, `base64encode(${local})`), true);
  });
  return {
    text: literalText(whole(parts)),
    bytes: Buffer.byteLength(whole(documents.map(usersPart))) + (isToken(keys) ? PENDING_KEY_BYTES : 0),
  };
}

export function userDataProblems(cloud: string, { bytes }: UserData, limit: number): string[] {
  if (bytes <= limit) return [];
  return [
    `the user data takes ${bytes} bytes and ${cloud} allows ${limit}. ` +
      `Shorten ${cloud}.cloudInit by ${bytes - limit} bytes, or have it download what is large.`,
  ];
}

function yamlProblems(prop: string, content: string): string[] {
  const { isMap, parseDocument } = loadYaml();
  const { errors, contents } = parseDocument(content, { version: "1.1" });
  if (errors[0]) return [`${prop} is not valid YAML: ${errors[0].message.split("\n")[0]?.replace(/:$/, "")}.`];
  return isMap(contents) ? [] : [`${prop} holds no settings. Write them like "packages: [jq]", or leave it out.`];
}

export function cloudInitProblems(prop: string, content: string | undefined): string[] {
  if (content === undefined) return [];
  if (typeof content !== "string") return [`${prop} is not text. Give a #cloud-config document or a #! script.`];
  if (content.startsWith("\uFEFF")) return [`${prop} starts with a byte order mark. Save it as plain UTF-8.`];
  if (/^#![^\n]*\r\n/.test(content)) return [`${prop} has CRLF line ends, so it would not run. Save it with LF.`];
  if (content.startsWith("#!") || (isToken(content) && /^\$\{/.test(content))) return [];
  if (!CLOUD_CONFIG.test(content)) return [`${prop} must start with the line "#cloud-config", or with "#!".`];
  return isToken(content) ? [] : yamlProblems(prop, content);
}
