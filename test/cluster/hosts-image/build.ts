// Run before the tests, which have no network: node --import tsx test/cluster/hosts-image/build.ts
import { ContainerEngine } from "../../../lib/drivers/containers/engine";
import { limitFlags } from "../../../lib/drivers/containers/run-flags";
import { provideNodeImage } from "../../../lib/setup/node-image";
import { hostsImage } from "../../helpers/own-hosts";

async function build() {
  const engine = await ContainerEngine.find();
  const base = await provideNodeImage(engine, console.log);
  const name = hostsImage(base);
  if (await engine.has("image", name)) return;
  console.log(`Building ${name}.`);
  const flags = ["--network=host", `--build-arg=BASE=${base}`, ...(engine.name === "podman" ? limitFlags() : [])];
  await engine.run(["build", ...flags, `--file=${__dirname}/Containerfile`, `--tag=${name}`, __dirname]);
}

void build();
