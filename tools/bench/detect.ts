import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { KubeupError } from "../../lib/support/errors";
import { inScratchDirectory } from "../../lib/support/scratch";
import { fullNode } from "../../test/readers/detect/full-node";
import { type Cost, costScript, inFreshProcess } from "./fresh-process";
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

const MEASURE = costScript({
  load: 'const { detectCluster } = require("cdktf-kubeup/readers");',
  work: `
    const { nodeCount, distribution } = detectCluster(require("node:fs").readFileSync(process.argv[1]));
    const result = { nodeCount, distribution };`,
});

interface Measured extends Cost {
  readonly nodeCount: number;
  readonly distribution: string;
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
