import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

const SYNTH_HALF = ["addons", "constructs", "providers", "terraform"];
const DEPLOY_HALF = ["engine", "drivers", "cli", "setup", "review", "readers"];

const folders = (names) => `^(\\.\\./)+(${names.join("|")})/`;

const CDKTF = {
  regex: "^(cdktf|constructs|@cdktf/[^/]+)(/|$)",
  message: "Only code that runs at synth may load cdktf.",
};
const ROOT = {
  regex: "^(cdktf-kubeup|(\\.\\./)+index|\\.\\.(/\\.\\.)*/?)$",
  message: "Import the module itself. The package's root is for users.",
};

function forbidImports(names, ...patterns) {
  return {
    files: names.map((name) => `lib/${name}/**/*.ts`),
    rules: { "no-restricted-imports": ["error", { patterns: [ROOT, ...patterns] }] },
  };
}

export default defineConfig(
  globalIgnores(["**/dist/", "**/cdktf.out/", "**/.kubeup/"]),
  js.configs.recommended,
  {
    files: ["{lib,stacks,tools}/**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": "error",
      "@typescript-eslint/switch-exhaustiveness-check": ["error", { considerDefaultExhaustiveForUnions: true }],
    },
  },
  { files: ["test/**/*.ts"], extends: [typescript.configs.recommended] },
  { files: ["**/*.js"], languageOptions: { sourceType: "commonjs", globals: { jest: "readonly" } } },
  { rules: { eqeqeq: "error" } },

  forbidImports(SYNTH_HALF, {
    regex: folders(DEPLOY_HALF),
    message: "Synth talks to the engine only through the spec.",
  }),
  forbidImports(DEPLOY_HALF, CDKTF, { regex: folders(SYNTH_HALF), message: "Share it through lib/spec." }),
  forbidImports(["spec"], CDKTF, {
    regex: folders([...SYNTH_HALF, ...DEPLOY_HALF, "testing"]),
    message: "The spec imports only lib/support.",
  }),
  forbidImports(["support"], CDKTF, { regex: "^\\.\\./", message: "lib/support imports nothing else of ours." }),
);
