import { kubeup } from "../../lib/cli/program";

/** Runs a command line in this process, and returns what it logged. */
export async function logged(...args: string[]) {
  const printed = { stdout: "", stderr: "" };
  jest.spyOn(console, "log").mockImplementation((text) => (printed.stdout += `${text}\n`));
  jest.spyOn(console, "error").mockImplementation((text) => (printed.stderr += `${text}\n`));
  try {
    await kubeup(args);
    return { ...printed, code: process.exitCode ?? 0 };
  } finally {
    process.exitCode = undefined;
    jest.restoreAllMocks();
  }
}
