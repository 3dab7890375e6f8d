// Run before the tests, which have no network: node --import tsx test/cluster/air-gap/install.ts
import { CURL, ensureTools, SKOPEO } from "../../../lib/setup/tools";
import { serverPrograms } from "./programs";

void ensureTools([CURL, SKOPEO], console.log).then(serverPrograms);
