import { type ReadOptions, readText } from "../input/read";
import { type Detection, detectionOf } from "./detection";
import { readNodes } from "./read-nodes";

/** Room for 5,000 nodes as kubectl indents JSON, with their managed fields. */
export const MAX_NODES_MIB = 256;

/** Tells a cluster's provider, distribution, place and version from its Nodes, as YAML or JSON. */
export function detectCluster(input: string | Uint8Array, options: ReadOptions = {}): Detection {
  const { nodes, faults } = readText(input, { ...options, limitMiB: MAX_NODES_MIB }, readNodes);
  const unread = faults.map(({ line, message }) => (line === undefined ? message : `line ${line}: ${message}`));
  return { ...detectionOf(nodes), ...(unread.length > 0 && { unread }) };
}
