import { ensureTools, installAdvice, MMDEBSTRAP, SSH } from "../../lib/setup/tools";

afterEach(() => jest.restoreAllMocks());

test.each([
  ["debian", "Run: sudo apt-get install openssh-client"],
  ["macos", "Run: brew install openssh"],
  ["other", "Run: sudo dnf install openssh-clients"],
] as const)("the advice on %s is its own install command", (system, advice) => {
  expect(installAdvice([SSH], system)).toBe(advice);
});

test("a tool that a system has no package for gets no command", () => {
  expect(installAdvice([SSH, MMDEBSTRAP], "macos")).toBe("This step needs a Debian or Ubuntu machine.");
});

test("a tool that is there is not installed or mentioned", async () => {
  const say = jest.fn();
  await ensureTools([{ program: "sh", debian: ["dash"] }], say);
  expect(say).not.toHaveBeenCalled();
});

test("a user who is not root is told what is missing and how to install it", async () => {
  jest.spyOn(process as Required<NodeJS.Process>, "getuid").mockReturnValue(1000);
  const tools = [
    { program: "sh", debian: ["dash"] },
    { ...SSH, program: "absent-program" },
  ];
  await expect(ensureTools(tools, jest.fn())).rejects.toMatchObject({
    kind: "tool",
    message: expect.stringMatching(/^Missing: absent-program\. Run: .* install openssh\S*$/),
  });
});
