import { relative, resolve } from "node:path";
import ts from "typescript";

export interface Compilation {
  readonly program: ts.Program;
  /** The compiler's messages about the made-up files. */
  readonly faults: readonly string[];
}

/** Compiles files that are not on the disk as a user's project would, with the package's source in its place. */
export function compile(entries: ReadonlyMap<string, string>, madeUp: ReadonlyMap<string, string>): Compilation {
  const options: ts.CompilerOptions = {
    target: ts.ScriptTarget.ES2023,
    lib: ["lib.es2023.d.ts"],
    module: ts.ModuleKind.Preserve,
    types: ["node", "jest"],
    strict: true,
    noEmit: true,
    paths: Object.fromEntries([...entries].map(([name, path]) => [name, [resolve(path)]])),
  };
  const disk = ts.createCompilerHost(options);
  const madeUpText = (path: string): string | undefined => madeUp.get(relative(".", path));
  const host = ts.createCompilerHost(options);
  host.fileExists = (path): boolean => madeUpText(path) !== undefined || disk.fileExists(path);
  host.readFile = (path): string | undefined => madeUpText(path) ?? disk.readFile(path);
  host.directoryExists = undefined;
  const program = ts.createProgram([...entries.values(), ...madeUp.keys()], options, host);
  const faults = [...madeUp.keys()].flatMap((name) => {
    const source = program.getSourceFile(name);
    return [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)].map((fault) => {
      const line = (source?.getLineAndCharacterOfPosition(fault.start ?? 0).line ?? 0) + 1;
      return `${name.replace(/\.\d+\.ts$/, "")}:${line}: ${ts.flattenDiagnosticMessageText(fault.messageText, "\n")}`;
    });
  });
  return { program, faults };
}
