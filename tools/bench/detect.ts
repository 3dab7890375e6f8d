import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { KubeupError } from "../../lib/support/errors";
import { inScratchDirectory } from "../../lib/support/scratch";
import { fullNode } from "../../test/readers/detect/full-node";
import { inFreshProcess } from "./fresh-process";
import type { Row, Trial } from "./trial";

type Format = "YAML" | "JSON";
const COUNTS = [500, 5000] as const;

type DetectMeasurement = `detect, ${Format}, ${(typeof COUNTS)[number]} nodes, ${"CPU time" | "memory"}`;

/** As kubectl prints a List. */
function listText(format: Format, count: number): string {
  const items = Array.from({ length: count }, (_, index) => fullNode(index));
  if (format === "JSON") return JSON.stringify({ apiVersion: "v1", items, kind: "List" }, null, 4);
  const texts = items.map((item) => stringify([item], { indentSeq: false, aliasDuplicateObjects: false }));
  return `apiVersion: v1\nitems:\n${texts.join("")}kind: List\n`;
}

/** Prints what the verb's work costs over a process that has loaded the code, so that start-up hides no growth. */
const MEASURE = `
  const { detectCluster } = require("cdktf-kubeup/readers");
  const before = { cpu: process.cpuUsage(), bytes: process.memoryUsage.rss() };
  const { nodeCount, distribution } = detectCluster(require("node:fs").readFileSync(process.argv[1]));
  const { user, system } = process.cpuUsage(before.cpu);
  const mebibytes = process.resourceUsage().maxRSS / 2 ** 10 - before.bytes / 2 ** 20;
  console.log(JSON.stringify({ nodeCount, distribution, seconds: (user + system) / 1e6, mebibytes }));
`;

interface Measured {
  readonly nodeCount: number;
  readonly distribution: string;
  readonly seconds: number;
  readonly mebibytes: number;
}

export const detectTrial =
  (format: Format): Trial<DetectMeasurement> =>
  (_time, note) =>
    inScratchDirectory(async (folder) => {
      for (const count of COUNTS) {
        const file = join(folder, "nodes");
        writeFileSync(file, listText(format, count));
        const { nodeCount, distribution, seconds, mebibytes } = await inFreshProcess<Measured>(MEASURE, file);
        if (nodeCount !== count || distribution !== "EKS")
          throw new KubeupError("failed", `Misread: ${nodeCount} nodes of ${distribution}`);
        note(`detect, ${format}, ${count} nodes, CPU time`, seconds);
        note(`detect, ${format}, ${count} nodes, memory`, mebibytes);
      }
    });

export const DETECT_ROWS = (["YAML", "JSON"] as const).flatMap((format) =>
  (["CPU time", "memory"] as const).map((cost): Row<DetectMeasurement> => ({
    what: `detect, ${format}, 5000 nodes, ${cost}`,
    against: `detect, ${format}, 500 nodes, ${cost}`,
    // Linear growth gives 10.
    target: 12,
  })),
);
