// Helm keeps each revision of a release in a Secret, as JSON that is gzipped and twice in base64.
import { gunzipSync, gzipSync } from "node:zlib";
import type { ManifestObject } from "../../spec/manifest";
import { type ObjectName, without } from "../../spec/objects";
import type { Kubectl } from "../cluster/kubectl";
import type { KubeObject } from "../cluster/objects";
import { inNamespace } from "./contents";
import type { Owner } from "./ownership";
import { readDocumentsWith } from "./read-objects";

interface StoredSecret extends KubeObject {
  readonly data: { readonly release: string };
}

interface Stored {
  readonly manifest?: string;
}

/** One revision of a chart's release. It holds the values, so none of it may reach a log. */
export class Revision {
  /** Those whose objects may be in the cluster. */
  static async current(kubectl: Kubectl, { name, namespace }: Owner): Promise<Revision[]> {
    const labels = `owner=helm,name=${name},status!=superseded`;
    const secrets = await kubectl.list<StoredSecret>("secrets", { namespace, labels });
    return Promise.all(
      secrets.map(async (secret) => {
        const stored = JSON.parse(gunzipSync(Buffer.from(atob(secret.data.release), "base64")).toString()) as Stored;
        const documents = (await readDocumentsWith(kubectl.shell, { text: stored.manifest ?? "" })) as ManifestObject[];
        const named = documents.filter((object) => object.metadata?.name);
        return new Revision(secret, stored, inNamespace(namespace, named));
      }),
    );
  }

  readonly isDeployed: boolean;

  private constructor(
    private readonly secret: StoredSecret,
    private readonly stored: Stored,
    readonly objects: readonly ManifestObject[],
  ) {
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
