import { isDestroyCommand } from "../../../lib/cli/hooks/terraform-run";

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
