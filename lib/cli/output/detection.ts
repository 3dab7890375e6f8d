import { type Detection, type Subject, SUBJECTS, valuesOf } from "../../readers/detect/detection";
import { table } from "../../support/words";

function cell(detection: Detection, subject: Subject): string {
  const values = valuesOf(detection.evidence[subject]).join(",") || "<unknown>";
  if (detection[subject] === "mixed") return `mixed (${values})`;
  return detection.inferred.includes(subject) ? `${values} (inferred)` : values;
}

function evidenceRows({ evidence, nodeCount }: Detection): string[][] {
  return SUBJECTS.flatMap((subject) =>
    evidence[subject].map((entry) => [
      subject,
      entry.inferred ? `${entry.value} (inferred)` : entry.value,
      `${entry.nodeCount}/${nodeCount}`,
      // The one text here that no rule has checked, and it goes to a terminal.
      entry.example.replace(/\p{C}/gu, "?").slice(0, 253) || "<unknown>",
      entry.sign,
    ]),
  );
}

export function describeDetection(detection: Detection, withEvidence = false): string {
  const summary = table([
    [...SUBJECTS.map((subject) => subject.toUpperCase()), "NODES"],
    [...SUBJECTS.map((subject) => cell(detection, subject)), String(detection.nodeCount)],
  ]);
  if (!withEvidence) return summary;
  return `${summary}\n\n${table([["FIELD", "VALUE", "NODES", "SUCH-AS", "EVIDENCE"], ...evidenceRows(detection)])}`;
}
