import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { cachedDirectory } from "../../../lib/setup/cache";
import { withCondaPackages } from "../../../lib/setup/conda";

const KUBERNETES = "1.34.3";
const ETCD = "3.4.16";

/** The folder that holds etcd, kube-apiserver and kubectl. */
export function apiServerPrograms() {
  return cachedDirectory(`test-api-server-${KUBERNETES}-${ETCD}`, (directory) => {
    console.log("Installing an API server for the tests from conda-forge. This happens once.");
    const packages = [`kubernetes-server=${KUBERNETES}`, `kubernetes-client=${KUBERNETES}`, `etcd=${ETCD}`];
    return withCondaPackages(packages, (prefix) => {
      for (const name of ["etcd", "kube-apiserver", "kubectl"]) {
        copyFileSync(join(prefix, "bin", name), join(directory, name));
      }
    });
  });
}
