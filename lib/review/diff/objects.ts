// What an edit does to the objects of the manifests.
import { DATA_KINDS, describeObject, finder, groupAndKind, holdsData, type ObjectName } from "../../spec/objects";
import type { ReleaseSpec } from "../../spec/schema";
import { valueAt } from "../../support/json";
import type { DeclaredCluster } from "../declared";
import { declaredObjects, HIDDEN, withSecretsMasked } from "../releases";
import { type Difference, differences } from "./differences";
import type { Effect, Severity } from "./effect";
import { code, someNames } from "./words";

interface Declared extends ObjectName {
  readonly release: string;
  readonly object: object;
}

const WORKLOAD = /^apps\/(Deployment|DaemonSet|StatefulSet)$/;
/** The built-in kinds that manifests often hold and that have no namespace. */
const CLUSTER_WIDE =
  /^(Namespace|Node|PersistentVolume|CustomResourceDefinition|Cluster\w+|\w+Class|CSIDriver|APIService|\w+WebhookConfiguration|\w+AdmissionPolicy\w*)$/;

/** By release. A chart's objects show only when Helm renders it. */
function objectsOf({ spec, directory }: DeclaredCluster): Map<string, Declared[] | undefined> {
  return new Map(
    Object.entries(spec.releases ?? {}).map(([release, declared]) => [
      release,
      declaredObjects(declared, directory)?.map((object) => {
        const { apiVersion, kind, metadata } = object;
        const namespace = CLUSTER_WIDE.test(kind) ? undefined : (metadata.namespace ?? declared.namespace);
        return { apiVersion, kind, metadata: { name: metadata.name, namespace }, release, object };
      }),
    ]),
  );
}

/** A Secret's value that has changed is said to have, and is not shown. */
function objectDifferences(before: Declared | undefined, after: Declared | undefined): Difference[] {
  const named = (after ?? before) as Declared;
  const [old, wanted] = [before, after].map((side) => withSecretsMasked(side?.object));
  return differences(before?.object, after?.object).map(({ path }) => {
    const [from, to] = [valueAt(old, path), valueAt(wanted, path)];
    return {
      path: ["releases", named.release, describeObject(named), ...path],
      before: from,
      after: from === HIDDEN && to === HIDDEN ? "<hidden, and changed>" : to,
    };
  });
}

function sentence(severity: Severity, objects: readonly ObjectName[], words: (names: string) => string): Effect[] {
  return objects.length === 0 ? [] : [{ severity, text: words(someNames(objects.map(describeObject))) }];
}

function chartEffects(name: string, before: ReleaseSpec, after: ReleaseSpec | undefined, isChanged: boolean): Effect[] {
  const deletes = (after ?? before).reclaimPolicy === "Delete";
  const data = "claims, volumes, namespaces and CRDs";
  if (!after?.chart !== !before.chart || !after || (before.chart && after.namespace !== before.namespace)) {
    const fate =
      before.reclaimPolicy === "Delete" ? `and deletes its ${data} with all that is in them` : `but keeps its ${data}`;
    return [
      { severity: "destructive", text: `removes ${code(name)} from the cluster, with what it made there, ${fate}` },
    ];
  }
  if (!isChanged) return [];
  const text = `upgrades ${code(name)}, which may restart its pods${deletes ? `, and deletes whatever ${data} it drops` : ""}`;
  return [{ severity: deletes ? "destructive" : "disruptive", text }];
}

/** @param changed the releases whose content differs */
export function releaseChanges(
  before: DeclaredCluster,
  after: DeclaredCluster,
  changed: (release: string) => boolean,
): { effects: Effect[]; settings: Difference[]; itemised: string[] } {
  const [old, wanted] = [objectsOf(before), objectsOf(after)];
  const isOpaque = (name: string): boolean => [old, wanted].some((side) => side.has(name) && !side.get(name));
  const [oldObjects = [], wantedObjects = []] = [old, wanted].map((side) =>
    [...side].flatMap(([name, objects = []]) => (isOpaque(name) ? [] : objects)),
  );
  const [findOld, findWanted] = [finder(oldObjects), finder(wantedObjects)];
  const gone = oldObjects.filter((object) => !findWanted(object));
  const edited = wantedObjects.filter(
    (object) => findOld(object) && objectDifferences(findOld(object), object).length > 0,
  );
  const restarts = (each: Declared): boolean =>
    WORKLOAD.test(groupAndKind(each)) &&
    differences(findOld(each)?.object, each.object).some(
      ({ path: [first, second] }) => first === "spec" && second === "template",
    );
  const deletesData = ({ release }: Declared): boolean =>
    (after.spec.releases?.[release] ?? before.spec.releases?.[release])?.reclaimPolicy === "Delete";
  const withData = gone.filter(holdsData);

  const effects = [
    ...withData
      .filter(deletesData)
      .flatMap((each) =>
        sentence("destructive", [each], (names) => `deletes ${names}, with ${DATA_KINDS[groupAndKind(each)]}`),
      ),
    ...sentence(
      "destructive",
      gone.filter((each) => !holdsData(each)),
      (names) => `deletes ${names}`,
    ),
    ...sentence(
      "disruptive",
      withData.filter((each) => !deletesData(each)),
      (names) => `takes ${names} out of the code; it stays in the cluster, with its data`,
    ),
    ...sentence("disruptive", edited.filter(restarts), (names) => `restarts the pods of ${names}`),
    ...sentence(
      "change",
      edited.filter((each) => !restarts(each)),
      (names) => `changes ${names}`,
    ),
    ...sentence(
      "change",
      wantedObjects.filter((each) => !findOld(each)),
      (names) => `creates or patches ${names}`,
    ),
    ...Object.entries(before.spec.releases ?? {})
      .filter(([name]) => isOpaque(name))
      .flatMap(([name, release]) => chartEffects(name, release, after.spec.releases?.[name], changed(name))),
  ];
  const settings = [
    ...gone.flatMap((each) => objectDifferences(each, undefined)),
    ...wantedObjects.flatMap((each) => objectDifferences(findOld(each), each)),
  ];
  return { effects, settings, itemised: [...old.keys(), ...wanted.keys()].filter((name) => !isOpaque(name)) };
}
