import { Construct } from "constructs";
import type { Literals } from "../spec/literals";
import { DNS_LABEL, nameProblems } from "../spec/names";
import { STAGES } from "../spec/releases";
import type { ReleaseContent, ReleaseSpec } from "../spec/schema";
import { RECLAIM_POLICIES } from "../spec/volumes";
import { shown } from "../support/words";
import { isToken } from "../terraform/text";
import type { Cluster } from "./cluster";
import { addLiterals } from "./literals";
import { checkAtSynth, plainValueProblems } from "./problems";
import { secretProblems } from "./secret-reference";

/** Helm's limit. */
const MAX_NAME_LENGTH = 53;

/**
 * `cloud-controller` comes first, and makes every new node wait for it. `pod-network` follows, before any node is
 * Ready. `workloads` come once pods and DNS work.
 */
export type ReleaseStage = "cloud-controller" | "pod-network" | "workloads";

export interface ReleaseProps {
  readonly cluster: Cluster;

  /**
   * Unique among the cluster's charts and manifests. A new name installs anew and removes the old.
   * @default - the construct's id
   */
  readonly name?: string;

  /**
   * Where objects that name no namespace go. It is created if need be, and stays when the release is removed.
   * @default "default"
   */
  readonly namespace?: string;

  /**
   * Applied before this, and removed after it.
   * @default - none
   */
  readonly dependsOn?: Release[];

  /** @default "workloads" */
  readonly stage?: ReleaseStage;

  /**
   * Whether the deploy waits until the release's pods are ready, and fails if they never are.
   * @default - true for the stage `workloads`
   */
  readonly wait?: boolean;

  /** @default 300 */
  readonly timeoutSeconds?: number;
  /**
   * What becomes of the release's claims, volumes, namespaces and custom resource definitions when they leave the code.
   * `Delete` deletes them **with all that is in them**. To remove a whole release that way, deploy it first.
   * @default "Retain"
   */
  readonly reclaimPolicy?: "Retain" | "Delete";
}

/** Something that the engine keeps in the cluster: applied, upgraded when it changes, and removed with its code. */
export abstract class Release extends Construct {
  readonly name: string;
  readonly cluster: Cluster;
  readonly stage: ReleaseStage;

  protected constructor(
    scope: Construct,
    id: string,
    private readonly releaseProps: ReleaseProps,
  ) {
    super(scope, id);
    this.name = releaseProps.name ?? id;
    this.cluster = releaseProps.cluster;
    this.stage = releaseProps.stage ?? "workloads";
  }

  /**
   * @param literals the part of the content that travels as an asset
   * @internal
   */
  protected _declare(content: ReleaseContent, contentProblems: readonly string[], literals?: Literals): void {
    const { name, cluster, stage } = this;
    const {
      namespace = "default",
      dependsOn = [],
      wait = stage === "workloads",
      timeoutSeconds = 300,
      reclaimPolicy,
    } = this.releaseProps;
    const isDuplicate = cluster._releases.has(name);
    let asset: ReleaseSpec["literals"];
    const release = {
      stage,
      namespace,
      dependsOn: dependsOn.map((other) => other.name),
      wait,
      timeoutSeconds,
      reclaimPolicy,
      ...content,
      get literals(): ReleaseSpec["literals"] {
        return (asset ??= literals && contentProblems.length === 0 ? addLiterals(cluster, literals) : undefined);
      },
    };
    cluster._releases.set(name, release);

    const problems = [
      name.length > MAX_NAME_LENGTH && `name "${name}" is too long. Use up to ${MAX_NAME_LENGTH} characters.`,
      isDuplicate &&
        `another chart or manifest of cluster "${cluster.name}" is named "${name}". Give each its own name.`,
      !isToken(namespace) &&
        !DNS_LABEL.test(namespace) &&
        `namespace ${shown(namespace)} is not valid. Use lower-case letters, digits and dashes.`,
      !STAGES.includes(stage) && `stage ${shown(stage)} is not known. Use one of ${STAGES.join(", ")}.`,
      !isToken(timeoutSeconds) &&
        !(Number.isInteger(timeoutSeconds) && timeoutSeconds > 0) &&
        `timeoutSeconds ${shown(timeoutSeconds)} is not valid. Use a whole number from 1.`,
      reclaimPolicy !== undefined &&
        !isToken(reclaimPolicy) &&
        !RECLAIM_POLICIES.includes(reclaimPolicy) &&
        `reclaimPolicy ${shown(reclaimPolicy)} is not known. Use "Retain" or "Delete".`,
      ...dependsOn.flatMap((other) => [
        other.cluster !== cluster && `dependsOn has "${other.name}", which is in another cluster. Remove it.`,
        STAGES.indexOf(other.stage) > STAGES.indexOf(stage) &&
          `dependsOn has "${other.name}", whose stage ${other.stage} comes after ${stage}. Give both the same stage.`,
      ]),
    ];
    checkAtSynth(this, () => [
      ...plainValueProblems("name", name, nameProblems),
      ...problems.filter((problem) => problem !== false),
      ...contentProblems,
      ...(release.literals?.secrets ?? []).flatMap((secret) => secretProblems("a SecretReference", secret)),
    ]);
  }
}
