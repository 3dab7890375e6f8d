/** Whatever finds a cluster's masters gone says this. */
export const LOST_MACHINES_ADVICE =
  "If those machines are gone for good, raise their generations, deploy with KUBEUP_LOST=<their names, with commas>, " +
  "and then run `kubeup restore`.";

/** The machines that the user gives up. No program can tell a dead one from one that it merely cannot reach. */
export function lostMachines(): string[] {
  return (process.env.KUBEUP_LOST ?? "").split(/[\s,]+/).filter(Boolean);
}
