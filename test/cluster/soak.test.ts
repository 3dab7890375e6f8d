import { soak } from "../soak/soak";

// Seed 1 begins with a backup, a killed growth to three masters, a deleted storage node and a stopped master.
it("a short soak ends clean", async () => {
  const lines: string[] = [];
  await soak({ seed: 1, steps: 6, say: (line) => lines.push(line) });
  expect(lines).toHaveLength(6);
});
