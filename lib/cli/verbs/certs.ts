import { type Command, InvalidArgumentError } from "commander";
import { findLead } from "../../engine/cluster/lead";
import { issueKubeconfig } from "../../engine/pki/issue";
import { forOutside } from "../../engine/pki/kubeconfig";
import { type Expiry, listExpiries } from "../../engine/pki/list";
import { renewAll } from "../../engine/pki/renew-all";
import { EXIT_CODES } from "../../support/errors";
import { writePrivateFile } from "../../support/files";
import { clusterPath } from "../../support/paths";
import { counted, table } from "../../support/words";
import { printResult } from "../output/output";
import { clusterVerb, onCluster, type VerbOptions } from "../shared/cluster-verb";
import { printKubeconfigOption } from "../shared/options";

const SECONDS = { m: 60, h: 3600, d: 86_400 };
const DEFAULT_LIFETIME_HOURS = 24;

interface IssueOptions extends VerbOptions {
  readonly group?: readonly string[];
  readonly lifetime?: number;
  readonly print?: boolean;
}

export function parseLifetime(text: string): number {
  const [, count, unit] = /^([1-9]\d{0,3})([mhd])$/.exec(text) ?? [];
  if (!unit) throw new InvalidArgumentError("Give up to four digits and m, h or d, such as 90m, 8h or 30d.");
  return Number(count) * SECONDS[unit as keyof typeof SECONDS];
}

/** A certificate cannot be revoked, so none is issued that RBAC could not take the rights from. */
export function parseIdentity(text: string): string {
  if (!/^[^\s\p{C}](\P{C}*[^\s\p{C}])?$/u.test(text))
    throw new InvalidArgumentError("Give a name with no control characters, and no space around it.");
  if (text.startsWith("system:"))
    throw new InvalidArgumentError(
      '"system:" is for Kubernetes itself. For all rights use the group kubeadm:cluster-admins.',
    );
  return text;
}

export function timeLeft({ expires }: Pick<Expiry, "expires">, now: number): string {
  if (!expires) return "DAMAGED";
  const hours = Math.floor((expires.getTime() - now) / 1000 / SECONDS.h);
  if (hours < 0) return "EXPIRED";
  return hours < 48 ? counted(hours, "hour") : counted(Math.floor(hours / 24), "day");
}

async function list(options: VerbOptions): Promise<void> {
  const result = await onCluster(options, { verb: "certs-list", impatient: true }, listExpiries);
  const { certificates, problems } = result;
  const now = Date.now();
  const rows = certificates.map((found) => [
    found.node,
    found.certificate,
    found.expires?.toISOString().replace(".000", "") ?? "<none>",
    timeLeft(found, now),
  ]);
  printResult(options, result, [table([["NODE", "CERTIFICATE", "EXPIRES", "LEFT"], ...rows]), ...problems].join("\n"));
  if (problems.length > 0) process.exitCode = EXIT_CODES.unreachable;
  else if (certificates.some(({ expires }) => !expires || expires.getTime() < now))
    process.exitCode = EXIT_CODES.failed;
}

async function renew(options: VerbOptions): Promise<void> {
  const nodes = await onCluster(options, { verb: "certs-renew" }, renewAll);
  printResult(options, { renewed: nodes }, `Renewed the certificates of ${nodes.join(", ")}.`);
}

function issue(name: string, options: IssueOptions): Promise<void> {
  const { group: groups = [], lifetime: seconds = DEFAULT_LIFETIME_HOURS * SECONDS.h } = options;
  return onCluster(options, { verb: "certs-issue", impatient: true }, async (session) => {
    const issued = await issueKubeconfig(await findLead(session, "certs"), { name, groups, validity: `${seconds}s` });
    const kubeconfig = forOutside(session.spec, issued, name);
    const expires = new Date(Date.now() + seconds * 1000).toISOString();
    session.notice(`Issued a certificate to ${name}, in ${groups.join(", ") || "no group"}, until ${expires}.`);
    if (options.print) return void process.stdout.write(kubeconfig);
    const path = clusterPath(session.spec.name, "users", `${encodeURIComponent(name)}.kubeconfig`);
    writePrivateFile(path, kubeconfig);
    printResult(options, { path, expires }, path);
  });
}

export function addCerts(program: Command): void {
  const certs = program
    .command("certs")
    .description("show when the certificates expire, renew them, or issue a user's");
  clusterVerb(certs, "list", "show when each certificate expires; fails if one has (the default)", {
    isDefault: true,
  }).action(list);
  clusterVerb(certs, "renew", "renew the certificates now, one master at a time").action(renew);
  clusterVerb(certs, "issue", "make a kubeconfig for a user and print its path")
    .argument("<user>", "the user's name, as RBAC will know it", parseIdentity)
    .option("-g, --group <name>", "a group of the user; may be repeated", (text: string, earlier: string[] = []) => [
      ...earlier,
      parseIdentity(text),
    ])
    .option(
      "--lifetime <duration>",
      `how long it is valid, such as 90m, 8h or 30d (default: ${DEFAULT_LIFETIME_HOURS}h)`,
      parseLifetime,
    )
    .addOption(printKubeconfigOption())
    .action(issue);
}
