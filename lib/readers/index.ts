export { detectCluster, detectFromNodes } from "./detect/detect";
export type { Detection, Evidence, Subject } from "./detect/detection";
export type { ReadOptions } from "./input";
