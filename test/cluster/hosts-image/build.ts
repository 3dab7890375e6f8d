// Run before the tests, which have no network: node --import tsx test/cluster/hosts-image/build.ts [FOLDER]
import { join } from "node:path";
import { ContainerEngine } from "../../../lib/drivers/containers/engine";
import { limitFlags } from "../../../lib/drivers/containers/run-flags";
import { provideNodeImage } from "../../../lib/setup/node-image";
import { hostsImage } from "../../helpers/own-hosts";

async function build(folder = "hosts-image") {
  const context = join(__dirname, "..", folder);
  const engine = await ContainerEngine.find();
  const base = await provideNodeImage(engine, console.log);
  const name = hostsImage(base, folder);
  if (await engine.has("image", name)) return;
  console.log(`Building ${name}.`);
  const flags = ["--network=host", `--build-arg=BASE=${base}`, ...(engine.name === "podman" ? limitFlags() : [])];
  await engine.run(["build", ...flags, `--file=${context}/Containerfile`, `--tag=${name}`, context]);
}

void build(process.argv[2]);
