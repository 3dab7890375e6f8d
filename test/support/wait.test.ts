import { waitUntilSettled } from "../../lib/support/wait";

test("waiting ends as soon as nothing is pending", async () => {
  const pending = jest.fn().mockResolvedValueOnce(["web-1 is not Ready"]).mockResolvedValue([]);
  await waitUntilSettled(60, pending);
  expect(pending).toHaveBeenCalledTimes(2);
});

test("a missed deadline says what was still pending", async () => {
  await expect(waitUntilSettled(0.1, async () => ["web-1 is not Ready", "no DNS"])).rejects.toThrow(
    "after 0.1 s: web-1 is not Ready; no DNS",
  );
});
