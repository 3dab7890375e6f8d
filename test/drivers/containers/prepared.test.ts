import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ContainerEngine } from "../../../lib/drivers/containers/engine";
import { preparedFlags } from "../../../lib/drivers/containers/prepared";
import { KubeupError } from "../../../lib/support/errors";
import { run } from "../../../lib/support/process";
import { fakePrograms } from "../../helpers/programs";
import { scratchFolder } from "../../helpers/scratch";

/** A Docker whose volumes are files, each with the time of its making. */
const DOCKER = `cd "$VOLUMES"; volume=\${*: -1}
case "$1 $2" in
"volume create") echo "\\"2030-01-01T00:00:$(printf %02d "$(wc -l <../made)")Z\\"" >"$volume"; echo >>../made ;;
"volume inspect") cat "$volume" ;;
"volume rm") rm "$volume" ;;
"volume ls") ls ;;
esac`;
const builder = { image: "node", publicKey: "key", identityFile: "key" };
const engine = new ContainerEngine("docker");
const before = { ...process.env };

beforeEach(async () => {
  const folder = scratchFolder();
  await run("sh", ["-c", "mkdir volumes; touch made"], { cwd: folder });
  Object.assign(process.env, {
    XDG_CACHE_HOME: folder,
    VOLUMES: join(folder, "volumes"),
    PATH: `${fakePrograms({ docker: DOCKER })}:${before.PATH}`,
  });
});
afterAll(() => (process.env = before));

const flagsFor = (key, work = jest.fn()) => preparedFlags(engine, { key, run: work }, builder);
const volumes = () => engine.list(["volume", "ls"]);

test("machines that are made together prepare once, and read the volume only", async () => {
  const work = jest.fn();
  const flags = await Promise.all([1, 2, 3].map(() => flagsFor("a", work)));
  expect(new Set(flags.flat())).toEqual(new Set(["--volume=kubeup-prepared-a:/usr/lib/kubeup/prepared:ro"]));
  expect(work).toHaveBeenCalledTimes(1);
  expect(readFileSync("lib/drivers/containers/image/boot-node.sh", "utf8")).toContain(
    "/usr/lib/kubeup/prepared/seed.tar",
  );
});

test("a volume of that name which somebody else has made is not taken for the prepared one", async () => {
  const work = jest.fn();
  await flagsFor("a", work);
  await engine.run(["volume", "create", "kubeup-prepared-a"]);
  await flagsFor("a", work);
  expect(work).toHaveBeenCalledTimes(2);
});

test("after a failure the machines start blank, with one warning and nothing left", async () => {
  const log = jest.spyOn(console, "log").mockImplementation();
  const work = jest.fn().mockRejectedValue(new KubeupError("failed", "no route"));
  expect([await flagsFor("a", work), await flagsFor("a", work)]).toEqual([[], []]);
  expect(log.mock.calls).toEqual([[expect.stringMatching(/^Warning: [^]*no route/)]]);
  expect(await volumes()).toEqual([]);
  log.mockRestore();
});

test("the three that were used last stay", async () => {
  for (const key of ["a", "b", "c", "a", "d"]) await flagsFor(key);
  expect(await volumes()).toEqual(["a", "c", "d"].map((key) => `kubeup-prepared-${key}`));
});
