import type * as Yaml from "yaml";

/** For code that runs at synth. The parser is some seventy modules, and most stacks hold no YAML. */
export function loadYaml(): typeof Yaml {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return require("yaml") as typeof Yaml;
}
