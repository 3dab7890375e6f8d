export { detectCluster } from "./detect/detect";
export { type Detection, detectFromNodes, type Evidence, type Subject } from "./detect/detection";
export type { ReadOptions } from "./input/read";
export type { ImportNote } from "./kismatic/field";
export { type ImportedStack, importKismaticPlan, type ImportOptions } from "./kismatic/import";
export type { ImportedPodNetwork } from "./kismatic/network";
