import { OWN_PREFIX } from "../../spec/constants";
import type { ManifestObject } from "../../spec/manifest";
import type { ReleaseSpec, Spec } from "../../spec/schema";
import { sha256 } from "../../support/digest";
import { KubeupError } from "../../support/errors";
import { bytesOf } from "../files/user-files";
import type { Shell } from "../transport/shell";

type Data = Record<string, string>;

function base64(bytes: Buffer | string): string {
  return Buffer.from(bytes).toString("base64");
}

/** The Secrets of a manifest, with no data yet. Their names are known without their secrets. */
export function emptySecrets({ manifest }: ReleaseSpec): ManifestObject[] {
  return Object.keys(manifest?.secrets ?? {}).map((name) => ({ apiVersion: "v1", kind: "Secret", metadata: { name } }));
}

async function selfSigned(master: Shell, name: string): Promise<Data> {
  const pem = await master.run("releases/self-signed", { NAME: name }, { answers: true });
  const split = pem.indexOf("-----BEGIN CERTIFICATE-----");
  return { "tls.key": base64(pem.slice(0, split)), "tls.crt": base64(pem.slice(split)) };
}

/** Fills the Secrets, and marks each Deployment so that it restarts when they change. The result must reach no log. */
export async function withSecrets(
  master: Shell,
  { manifest }: ReleaseSpec,
  objects: readonly ManifestObject[],
): Promise<readonly ManifestObject[]> {
  const secrets = manifest?.secrets;
  if (!secrets) return objects;
  // Of the references and their versions, so it says nothing of a secret's value.
  const annotations = { [`${OWN_PREFIX}secrets`]: sha256(JSON.stringify(secrets)) };
  const completed = async (object: ManifestObject): Promise<ManifestObject & { data?: Data; spec?: object }> => {
    if (object.kind === "Deployment") {
      const { spec } = object as { spec?: { template: { metadata: object } } };
      const template = { ...spec?.template, metadata: { ...spec?.template.metadata, annotations } };
      return { ...object, spec: { ...spec, template } };
    }
    const secret = object.kind === "Secret" ? secrets[object.metadata.name] : undefined;
    if (!secret) return object;
    const given = Object.entries(secret.data).map(([key, text]) => [key, base64(bytesOf(text))] as const);
    const made = secret.selfSignedFor ? await selfSigned(master, secret.selfSignedFor) : {};
    return { ...object, data: { ...Object.fromEntries(given), ...made } };
  };
  return Promise.all(objects.map(completed));
}

/** The secrets that cannot be read on this computer. */
export function releaseSecretProblems({ releases = {} }: Spec): string[] {
  return Object.entries(releases).flatMap(([name, { manifest }]) =>
    Object.values(manifest?.secrets ?? {})
      .flatMap(({ data }) => Object.entries(data))
      .flatMap(([key, text]) => {
        try {
          bytesOf(text);
          return [];
        } catch (error) {
          if (!(error instanceof KubeupError)) throw error;
          return [`${name}, ${key}: ${error.message}`];
        }
      }),
  );
}
