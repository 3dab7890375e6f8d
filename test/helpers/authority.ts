import { execFileSync } from "node:child_process";

/** A new self-signed certificate and its key, in PEM form. It is a CA's unless a flag says otherwise. */
export function selfSigned(name: string, ...flags: string[]): { certificate: string; key: string } {
  const keyType = flags.includes("-newkey") ? [] : ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"];
  const args = ["req", "-x509", "-nodes", "-days", "30", "-subj", `/CN=${name}`, "-keyout", "-", ...keyType, ...flags];
  const both = execFileSync("openssl", args, { encoding: "utf8", stdio: "pipe" });
  const start = both.indexOf("-----BEGIN CERTIFICATE");
  return { key: both.slice(0, start), certificate: both.slice(start) };
}
