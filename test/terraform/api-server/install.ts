// Run before the tests, which have no network: node --import tsx test/terraform/api-server/install.ts
import { apiServerPrograms } from "./programs";

void apiServerPrograms();
