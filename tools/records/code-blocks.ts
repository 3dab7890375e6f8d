// Makes a module of each `ts` block in the docs. A block is written as if in a stack's constructor.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** What a block may use without declaring it. */
const CONTEXT = `
  declare const app: import("cdktf").App;
  declare const provider: import("cdktf-kubeup").ProviderSelector;
  declare const network: import("cdktf-kubeup").Network;
  declare const cluster: import("cdktf-kubeup").Cluster;
  declare const ProdStack: typeof import("cdktf").TerraformStack;`;

/** What a block that starts with a prop, such as `aws: {`, may be a part of. */
const PROPS = ["ClusterProps", "NetworkProps", "MinionsProps", "ProviderSelectorProps", "VagrantOptions"]
  .map((name) => `Partial<import("cdktf-kubeup").${name}>`)
  .join(" | ");

const HEADER = /^(import [^;]*;|declare .*)$/gm;

/** Keeps each line's number, so that the compiler's messages point into the page. */
function asModule(block: string, linesBefore: number, implied: ReadonlyMap<string, string>): string {
  const header = (block.match(HEADER) ?? []).join("\n");
  const body = block.replace(HEADER, (text) => text.replace(/[^\n]/g, "")).replace(/^export /gm, "");
  const words = new Set(header.match(/\w+/g));
  const imports = [...new Set(body.match(/\w+/g))]
    .filter((word) => implied.has(word) && !words.has(word))
    .map((word) => `import { ${word} } from "${implied.get(word)}";`);
  const [open, close] = /^\w+: /.test(body) ? ["({", `}) satisfies ${PROPS};`] : ["", ""];
  const start = `export async function example(this: import("cdktf").TerraformStack) {${open}`;
  return [start + "\n".repeat(linesBefore) + body + close, "}", header, ...imports, CONTEXT].join("\n");
}

/**
 * By a file name such as `docs/charts.md.6.ts`.
 * @param implied the module of each name that needs no import
 */
export function codeBlocks(implied: ReadonlyMap<string, string>): Map<string, string> {
  const pages = readdirSync("docs", { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".md"));
  return new Map(
    ["README.md", ...pages.map((name) => join("docs", name))].flatMap((page) => {
      const text = readFileSync(page, "utf8");
      return [...text.matchAll(/^ *```(?:ts|typescript)\n(.*?)^ *```/gms)].map(({ 1: block = "", index }) => {
        const line = text.slice(0, index).split("\n").length;
        return [`${page}.${line}.ts`, asModule(block, line, implied)] as const;
      });
    }),
  );
}
