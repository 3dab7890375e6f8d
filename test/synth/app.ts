// A user's app, run in a process of its own. Its argument is the number of masters.
import { App, LocalBackend, TerraformStack } from "cdktf";
import { Cluster, Master, Minions, ProviderSelector } from "../../lib";

const app = new App({ outdir: "out" });
const stack = new TerraformStack(app, "stack");
// cdktf's default backend holds an absolute path.
new LocalBackend(stack, { path: "state" });
for (const name of ["local", "mock"]) {
  const provider = new ProviderSelector(stack, `${name}-provider`, { name });
  const cluster = new Cluster(stack, name, { provider, kubernetesVersion: "1.34.3" });
  new Master(cluster, "master", { cluster, count: Number(process.argv[2]) });
  new Minions(cluster, "web", { cluster, count: 2 });
}
app.synth();
console.log(Object.keys(require.cache).join("\n"));
