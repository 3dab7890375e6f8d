// Helm keeps each revision of a release in a Secret, as JSON that is gzipped and twice in base64.
import { gunzipSync, gzipSync } from "node:zlib";
import { type ManifestObject, parseManifest } from "../../spec/manifest";
import { type ObjectName, without } from "../../spec/objects";
import { bulleted, KubeupError } from "../../support/errors";
import type { Kubectl } from "../cluster/kubectl";
import type { KubeObject } from "../cluster/objects";
import { inNamespace } from "./contents";
import type { Owner } from "./ownership";

interface StoredSecret extends KubeObject {
  readonly data: { readonly release: string };
}

/** One revision of a chart's release. It holds the values, so none of it may reach a log. */
export class Revision {
  /** Those whose objects may be in the cluster. */
  static async current(kubectl: Kubectl, { name, namespace }: Owner): Promise<Revision[]> {
    const selector = `--selector=owner=helm,name=${name},status!=superseded`;
    const secrets = await kubectl.list<StoredSecret>("secrets", `--namespace=${namespace}`, selector);
    return secrets.map((secret) => new Revision(secret, namespace));
  }

  readonly objects: readonly ManifestObject[];
  readonly isDeployed: boolean;
  private readonly stored: { readonly manifest?: string };

  private constructor(
    private readonly secret: StoredSecret,
    namespace: string,
  ) {
    this.stored = JSON.parse(gunzipSync(Buffer.from(atob(secret.data.release), "base64")).toString()) as object;
    const { objects, problems } = parseManifest(this.stored.manifest ?? "", { uniqueKeys: false });
    // Without the list, nothing could be kept from Helm.
    if (objects.length === 0 && problems.length > 0)
      throw new KubeupError("failed", bulleted(`Helm's record ${secret.metadata.name} cannot be read:`, problems));
    this.objects = inNamespace(
      namespace,
      objects.filter((object) => object?.metadata?.name),
    );
    this.isDeployed = secret.metadata.labels?.status === "deployed";
  }

  /** `helm uninstall` deletes what the revision lists, whatever the live objects say. */
  async forget(kubectl: Kubectl, spared: readonly ObjectName[]): Promise<void> {
    const rest = without(this.objects, spared);
    if (rest.length === this.objects.length) return;
    const manifest = rest.map((object) => `---\n${JSON.stringify(object)}\n`).join("");
    const release = btoa(gzipSync(JSON.stringify({ ...this.stored, manifest })).toString("base64"));
    await kubectl.send(["replace"], [{ ...this.secret, data: { release } }]);
  }
}
