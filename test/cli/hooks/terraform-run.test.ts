import { isDestroyCommand, readCommand } from "../../../lib/cli/hooks/terraform-run";

test.each([
  ["terraform destroy -auto-approve", true],
  ["terraform -chdir=stack destroy", true],
  ["terraform apply -destroy", true],
  ["tofu plan --destroy=true", true],
  ["terraform apply -destroy=false", false],
  ["terraform plan -out destroy", false],
  ["terraform apply destroy", false],
])("`%s` destroys: %s", (command, expected) => {
  expect(isDestroyCommand(command.split(" "))).toBe(expected);
});

test("targets and replacements are read in every spelling, and from the environment", () => {
  const args = ["terraform", "apply", "-target", "a.b", '--replace=c.d["e"]', "-auto-approve"];
  const environment = {
    TF_CLI_ARGS: "-target=f.g",
    TF_CLI_ARGS_apply: `'-replace=h.i["j"]'`,
    TF_CLI_ARGS_plan: "-destroy",
  };
  expect(readCommand(args, environment)).toMatchObject({
    isDestroy: false,
    targets: ["a.b", "f.g"],
    replaced: ['c.d["e"]', 'h.i["j"]'],
  });
});

test("a last argument that could be no file's name is no saved plan", () => {
  expect(readCommand(["terraform", "apply", "-var", `key=${"x".repeat(5000)}`], {}).appliesSavedPlan).toBe(false);
});
