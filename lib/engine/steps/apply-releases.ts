import { isDeepStrictEqual } from "node:util";
import { inDependencyOrder, type Stage } from "../../spec/releases";
import type { ReleaseSpec } from "../../spec/schema";
import { KubeupError } from "../../support/errors";
import { installChart } from "../releases/charts";
import { matcher, nameOf } from "../releases/live-objects";
import { applyObjects, deleteObjects, manifestObjects } from "../releases/manifests";
import { isSameRelease, releaseDigest, type ReleaseRecord, writeReleaseRecord } from "../releases/records";
import { withSecrets } from "../releases/secrets";
import type { Situation } from "../situation";
import { clusterStep, type Step, type TaskContext, type Work } from "../step";

interface Apply extends Work {
  readonly name: string;
  readonly release: ReleaseSpec;
  readonly previous?: ReleaseRecord;
}

function whyApply(release: ReleaseSpec, previous: ReleaseRecord | undefined, isDamaged: boolean): string | undefined {
  if (!previous) return "new";
  if (previous.digest === "") return "an earlier try did not finish";
  if (previous.digest !== releaseDigest(release) || !isDeepStrictEqual(previous.dependsOn, release.dependsOn))
    return "changed";
  return isDamaged ? "some of it is gone" : undefined;
}

function planStage({ spec, cluster }: Situation, stage: Stage): Apply[] {
  const releases = spec.releases ?? {};
  return inDependencyOrder(releases).flatMap((name) => {
    const [release, record] = [releases[name], cluster?.releases[name]];
    if (release?.stage !== stage) return [];
    const previous = record && isSameRelease(record, release) ? record : undefined;
    const why = whyApply(release, previous, cluster?.damagedReleases.includes(name) ?? false);
    return why ? [{ reason: `${name} (${why})`, name, release, previous }] : [];
  });
}

async function apply({ name, release, previous }: Apply, context: TaskContext): Promise<void> {
  const { session, kubectl } = context;
  const { chart, namespace, dependsOn } = release;
  const objects = manifestObjects(session, name, release);
  const isKept = matcher(objects);
  const dropped = previous?.objects.filter((object) => !isKept(object)) ?? [];
  const record = { isChart: chart !== undefined, namespace, dependsOn, objects: objects.map(nameOf) };

  // Written first, so that even what a failed try has made is removed with the release.
  await writeReleaseRecord(kubectl, name, { ...record, digest: "", objects: [...dropped, ...record.objects] });
  if (chart) await installChart(context, name, release, chart);
  else await applyObjects(kubectl, name, release, await withSecrets(kubectl.shell, release, objects));
  await deleteObjects(session, kubectl, dropped);
  await writeReleaseRecord(kubectl, name, { ...record, digest: releaseDigest(release) });
}

export function applyReleases(stage: Stage, title: string, after: readonly Step[]): Step {
  return clusterStep({
    name: `apply-${stage}`,
    title,
    after,
    needsApi: true,
    plan: (situation) => planStage(situation, stage),
    run: (work, context) =>
      apply(work, context).catch((error) => {
        throw error instanceof KubeupError
          ? new KubeupError(error.kind, `release ${work.name}: ${error.message}`)
          : error;
      }),
  });
}
