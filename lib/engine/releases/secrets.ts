import { z } from "zod";
import { OWN_PREFIX } from "../../spec/constants";
import { secretAt, withSecretsAs } from "../../spec/literals";
import type { ManifestObject } from "../../spec/manifest";
import { isSecret } from "../../spec/objects";
import type { ReleaseSpec, SecretSpec } from "../../spec/schema";
import { sha256 } from "../../support/digest";
import { KubeupError } from "../../support/errors";
import { bytesOf, readSecretText } from "../inputs/secrets";
import { TEXT } from "../ssh/answers";
import { script } from "../ssh/script";
import type { Session } from "../ssh/session";
import type { Shell } from "../ssh/shell";

type Data = Record<string, string>;
type SecretObject = ManifestObject & { readonly data?: Data; readonly stringData?: Data };

function base64(bytes: Buffer | string): string {
  return Buffer.from(bytes).toString("base64");
}

function referencesOf({ manifest, literals }: ReleaseSpec): SecretSpec[] {
  const texts = Object.values(manifest?.secrets ?? {}).flatMap(({ data }) => Object.values(data));
  const own = texts.flatMap((text) => (typeof text === "object" && "secret" in text ? [text.secret] : []));
  return [...own, ...(literals?.secrets ?? [])];
}

/** A part of a release with its references' values as text. The result must reach no log. */
export function withSecretTexts<Part>(session: Session, release: ReleaseSpec, part: Part): Part {
  return withSecretsAs(part, release, (secret) => session.hide(readSecretText(secret, session.readSecret)));
}

/** All goes into `data`, since the API server keeps no owner for `stringData` and would never drop one of its keys. */
function filledSecret(session: Session, release: ReleaseSpec, { stringData, ...object }: SecretObject): SecretObject {
  const encoded = (given: Data | undefined, isEncoded: boolean): [string, string][] =>
    Object.entries(given ?? {}).map(([key, value]) => {
      const secret = secretAt(value, release);
      const text = secret ? "" : withSecretTexts(session, release, value);
      // The API server says what is wrong with anything else.
      if (typeof text !== "string") return [key, text];
      const isReady = isEncoded && text === value;
      const bytes = secret ? session.readSecret(secret) : Buffer.from(text, isReady ? "base64" : "utf8");
      session.hide(bytes.toString());
      return [key, session.hide(isReady ? text : base64(bytes))];
    });
  const data = Object.fromEntries([...encoded(object.data, true), ...encoded(stringData, false)]);
  return { ...withSecretTexts(session, release, { ...object, data: undefined }), data };
}

const makeSelfSigned = script(__dirname, "self-signed", { NAME: "text" }, TEXT);

async function selfSigned(master: Shell, name: string): Promise<Data> {
  const pem = await makeSelfSigned(master, { NAME: name });
  const split = pem.indexOf("-----BEGIN CERTIFICATE-----");
  return { "tls.key": base64(pem.slice(0, split)), "tls.crt": base64(pem.slice(split)) };
}

/** Fills the Secrets that an add-on asks for, and marks each Deployment so that it restarts when they change. */
async function withOwnSecrets(
  { readSecret }: Session,
  master: Shell,
  { manifest }: ReleaseSpec,
  object: ManifestObject,
): Promise<SecretObject & { spec?: object }> {
  const secrets = manifest?.secrets;
  if (secrets && object.kind === "Deployment") {
    // Of the references and their versions, so it says nothing of a secret's value.
    const annotations = { [`${OWN_PREFIX}secrets`]: sha256(JSON.stringify(secrets)) };
    const { spec } = object as { spec?: { template: { metadata: object } } };
    const template = { ...spec?.template, metadata: { ...spec?.template.metadata, annotations } };
    return { ...object, spec: { ...spec, template } };
  }
  const secret = isSecret(object) ? secrets?.[object.metadata.name] : undefined;
  if (!secret) return object;
  const given = Object.entries(secret.data).map(([key, text]) => [key, base64(bytesOf(text, readSecret))] as const);
  const made = secret.selfSignedFor ? await selfSigned(master, secret.selfSignedFor) : {};
  return { ...object, data: { ...Object.fromEntries(given), ...made } };
}

/** A manifest's objects as they are applied. The result must reach no log. */
export async function withSecrets(
  session: Session,
  master: Shell,
  release: ReleaseSpec,
  objects: readonly ManifestObject[],
): Promise<ManifestObject[]> {
  const completed = await Promise.all(objects.map((object) => withOwnSecrets(session, master, release, object)));
  return completed.map((object) =>
    isSecret(object) ? filledSecret(session, release, object) : withSecretTexts(session, release, object),
  );
}

const keyedDigest = script(__dirname, "seal", {}, z.string().trim().length(32));

/** What tells a later run whether the values of the release's references are still the same. */
export async function sealSecrets(
  { readSecret }: Session,
  master: Shell,
  release: ReleaseSpec,
): Promise<string | undefined> {
  const input = referencesOf(release)
    .map((secret) => sha256(readSecret(secret)))
    .join();
  return input ? keyedDigest(master, {}, { input }) : undefined;
}

/** The secrets that cannot be read on this computer. */
export function releaseSecretProblems({
  spec: { releases = {} },
  readSecret,
}: Pick<Session, "spec" | "readSecret">): string[] {
  return Object.entries(releases).flatMap(([name, release]) =>
    referencesOf(release).flatMap((secret) => {
      try {
        readSecret(secret);
        return [];
      } catch (error) {
        if (!(error instanceof KubeupError)) throw error;
        return [`${name}: ${error.message}`];
      }
    }),
  );
}
