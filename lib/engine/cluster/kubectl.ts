import { messageOf } from "../../support/errors";
import { waitUntilSettled } from "../../support/wait";
import { LINES, TEXT } from "../ssh/answers";
import { script } from "../ssh/script";
import type { Shell } from "../ssh/shell";
import { stringifyExactly } from "./exact-json";
import type { KubeObject, NodeObject } from "./objects";
import { type Filter, itemsIn, listPath, pathOf, type Resource } from "./resources";

/** What an API server says while it starts, or while etcd elects a leader. The request has had no effect. */
const PASSING =
  /User "kubernetes-admin" cannot|etcdserver: (leader changed|no leader)|apiserver (not ready|is shutting down)|TLS handshake timeout/;
const PASSING_SECONDS = 30;

export const runKubectl = script(__dirname, "kubectl", { ARGUMENTS: "list" }, TEXT);

const callApi = script(
  __dirname,
  "call",
  { METHOD: ["GET", "PATCH", "PUT"], API_PATHS: "list", BODY: "text?", TIMEOUT: "number" },
  LINES,
);

async function patiently<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
  let answer: Answer | undefined;
  await waitUntilSettled(PASSING_SECONDS, async () => {
    try {
      answer = await ask();
      return [];
    } catch (error) {
      if (!PASSING.test(messageOf(error))) throw error;
      return [messageOf(error)];
    }
  });
  return answer as Answer;
}

/** The API, from a master and as the cluster's administrator. */
export class Kubectl {
  constructor(readonly shell: Shell) {}

  /** In kube-system, unless an argument says otherwise. Nothing of `input` or of the answer is logged. */
  run(args: readonly string[], input?: string): Promise<string> {
    return this.call(["--namespace=kube-system", ...args], input);
  }

  async list<Item extends KubeObject>(
    resources: Resource | readonly Resource[],
    { seconds = 60, ...filter }: Filter & { readonly seconds?: number } = {},
  ): Promise<Item[]> {
    const API_PATHS = [resources].flat().map((resource) => listPath(resource, filter));
    const lists = await patiently(() => callApi(this.shell, { METHOD: "GET", API_PATHS, TIMEOUT: seconds }));
    return lists.flatMap((list) => itemsIn<Item>(list));
  }

  async node(name: string): Promise<NodeObject | undefined> {
    return (await this.list<NodeObject>("nodes", { fields: `metadata.name=${name}` }))[0];
  }

  /** Like `apply`, and quicker, for one object of the engine's own. */
  put(resource: Resource, object: Pick<KubeObject, "metadata">, manager = "kubeup"): Promise<void> {
    return this.write("PATCH", resource, object, `force=true&fieldManager=${manager}`);
  }

  /** Fails if the object has changed since it was read. */
  replace(resource: Resource, object: KubeObject): Promise<void> {
    return this.write("PUT", resource, object, "fieldManager=kubeup");
  }

  /** Sends objects to `create`, `apply`, `replace` or the like. Each names its own namespace. */
  async send(verb: readonly string[], items: readonly object[]): Promise<string> {
    if (items.length === 0) return "";
    return this.call([...verb, "--filename=-"], stringifyExactly({ apiVersion: "v1", kind: "List", items }));
  }

  /** @param manager who owns these fields; any that it set before and leaves out now are removed */
  async apply(items: readonly object[], manager = "kubeup"): Promise<void> {
    await this.send(
      ["apply", "--server-side", "--force-conflicts", `--field-manager=${manager}`, "--validate=false"],
      items,
    );
  }

  private async write(
    METHOD: "PATCH" | "PUT",
    resource: Resource,
    object: Pick<KubeObject, "metadata">,
    query: string,
  ): Promise<void> {
    const { name, namespace } = object.metadata;
    const API_PATHS = [`${pathOf(resource, namespace)}/${encodeURIComponent(name)}?${query}`];
    await patiently(() => callApi(this.shell, { METHOD, API_PATHS, BODY: JSON.stringify(object), TIMEOUT: 60 }));
  }

  private call(args: readonly string[], input?: string): Promise<string> {
    return patiently(() => runKubectl(this.shell, { ARGUMENTS: args }, { input }));
  }
}
