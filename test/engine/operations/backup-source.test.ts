import { createHash, randomBytes } from "node:crypto";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { packArchive, publish } from "../../../lib/engine/operations/backup/archive";
import { openSource } from "../../../lib/engine/operations/backup/source";
import type { Session } from "../../../lib/engine/ssh/session";
import { foundingSettings } from "../../../lib/spec/edits";
import { nodesOf } from "../../../lib/spec/nodes";
import { selfSigned } from "../../helpers/authority";
import { scratchFolder } from "../../helpers/scratch";
import { sampleSpec, specWith } from "../../helpers/specs";

const folder = scratchFolder();
const archive = join(folder, "prod.tar.gz");
const TAKEN = "2030-01-02T03:04:05.000Z";
const about = { cluster: "prod", kubernetesVersion: "1.34.3", settings: foundingSettings(sampleSpec()), taken: TAKEN };

/** Opens these bytes for a cluster whose master has the keys of `our CA`. */
function open(bytes: Buffer | string, changes = {}) {
  const spec = specWith(changes);
  const session = {
    spec,
    masters: nodesOf(spec).slice(0, 1),
    inParallel: (items, work) => Promise.all(items.map(work)),
    shell: () => ({ run: () => Promise.resolve(`/new ${btoa("new CA")}\n/kept ${btoa("our CA")}\n`) }),
  };
  const scratch = scratchFolder();
  writeFileSync(join(scratch, "given"), bytes);
  return openSource(session as unknown as Session, { file: join(scratch, "given"), name: "given" }, scratch);
}

beforeAll(async () => {
  writeFileSync(join(folder, "etcd.db"), Buffer.concat([Buffer.from("the data"), randomBytes(50_000)]));
  writeFileSync(join(folder, "pki.tar"), "the keys");
  publish(await packArchive(folder, about), archive, false);
});

describe("an archive", () => {
  const whole = () => readFileSync(archive);
  const edited = (from, to) =>
    gzipSync(Buffer.from(gunzipSync(whole()).toString("latin1").replace(from, to), "latin1"));

  test("is private, and gives back what it was given", async () => {
    expect(statSync(archive).mode & 0o777).toBe(0o600);
    const { description, snapshot } = await open(whole());
    expect(description).toBe(`the backup of ${TAKEN}`);
    expect(readFileSync(snapshot).equals(readFileSync(join(folder, "etcd.db")))).toBe(true);
  });

  test("does not take the place of a file that appeared meanwhile", async () => {
    const before = whole();
    const other = await packArchive(folder, { ...about, cluster: "x" });
    expect(() => publish(other, archive, false)).toThrow("add --force");
    expect(whole().equals(before)).toBe(true);
  });

  test.each([
    ["empty", () => "", "is neither a backup nor a snapshot"],
    ["a web page", () => "<html>403</html>", "is neither a backup nor a snapshot"],
    ["cut in the middle", () => whole().subarray(0, 30_000), "is cut short"],
    ["one byte short", () => whole().subarray(0, -1), "is cut short"],
    ["altered", () => edited("the data", "the date"), "its etcd.db does not match its checksum"],
    ["from a later release", () => edited('"format": 1', '"format": 2'), "Update the package."],
    ["missing a field", () => edited('"cluster"', '"clustre"'), "has a damaged backup.json"],
  ])("is refused if it is %s", (_, bytes, message) =>
    expect(open(bytes())).rejects.toMatchObject({ kind: "input", message: expect.stringContaining(message) }),
  );

  test.each([
    [{ name: "test" }, 'it is of the cluster "prod", and this is "test".'],
    [
      { "network.serviceCidr": "10.50.0.0/16" },
      `its serviceCidr is "10.96.0.0/12", and the cluster's is "10.50.0.0/16".`,
    ],
    [{ kubernetesVersion: "1.33.4" }, "it is of Kubernetes 1.34.3"],
    [{ kubernetesVersion: "1.36.0" }, "deploy a cluster with the backup's values"],
    [{ certificates: { ca: selfSigned("team") } }, "its certificates.ca is the default"],
  ])("is refused by a cluster that differs (%#)", (changes, message) =>
    expect(open(whole(), changes)).rejects.toMatchObject({
      kind: "refused",
      message: expect.stringContaining(message),
    }),
  );

  test.each([{ uid: "new", kubernetesVersion: "1.35.0" }, { kubernetesVersion: "1.34.0" }])("suits %j", (changes) =>
    expect(open(whole(), changes)).resolves.toBeDefined(),
  );
});

describe("a bare snapshot", () => {
  /** The CA's text lies across the first two pieces in which the file is read. */
  function snapshot(ca: string, ...versions: string[]) {
    const database = Buffer.alloc((1 << 20) + 4096);
    database.write("edda0ced", 16, "hex");
    database.write(
      versions.map((version) => `kind: ClusterConfiguration\nkubernetesVersion: v${version}\n`).join(),
      99,
    );
    database.write(ca, (1 << 20) - 3);
    return Buffer.concat([database, createHash("sha256").update(database).digest()]);
  }

  test("takes the keys that it was made under, wherever a master has them", async () => {
    expect((await open(snapshot("our CA", "1.33.4"))).keys).toMatchObject({ folder: "/kept" });
  });

  test.each([
    ["cut short", snapshot("our CA", "1.34.3").subarray(0, -4096), "does not match its checksum"],
    ["another cluster's", snapshot("their CA", "1.34.3"), "whose keys are not on any master"],
    ["from after an upgrade", snapshot("our CA", "1.35.0", "1.34.3"), "it is of Kubernetes 1.35.0"],
  ])("is refused if it is %s", (_, bytes, message) => expect(open(bytes)).rejects.toThrow(message));
});
