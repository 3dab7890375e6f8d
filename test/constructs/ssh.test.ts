import { PUBLIC_KEY } from "../helpers/gce";
import { addCluster, newStack, problemsOf, specOf, stackWith, synth, variable } from "../helpers/stacks";
import { onAws } from "../providers/aws/stacks";

const listing = (authorizedKeys) => ({ cluster: { ssh: { authorizedKeys } } });

test.each([
  [[], "ssh.authorizedKeys is not a list of keys"],
  [PUBLIC_KEY, "ssh.authorizedKeys is not a list of keys"],
  [[PUBLIC_KEY, "~/.ssh/id_rsa.pub"], "ssh.authorizedKeys[1] is not a public key"],
  [[undefined], "is not a public key"],
  [[`${PUBLIC_KEY}\n${PUBLIC_KEY}`], "is not a public key"],
  [[`from="10.0.0.1" ${PUBLIC_KEY}`], "is not a public key"],
  [[PUBLIC_KEY.slice(0, -4)], "is cut short or damaged"],
  [[PUBLIC_KEY.replace("ed25519", "rsa")], "is cut short or damaged"],
  [["ssh-dss AAAA"], 'has the type "ssh-dss"'],
])("the keys %j are refused", (keys, message) => {
  expect(problemsOf(stackWith(listing(keys)))).toEqual([expect.stringContaining(message)]);
});

test("a private key given by mistake is not shown", () => {
  const problems = problemsOf(stackWith(listing(["-----BEGIN OPENSSH PRIVATE KEY-----\nsecret"])));
  expect(problems).toEqual([expect.stringContaining("is not a public key")]);
  expect(problems[0]).not.toContain("secret");
});

test("a key, or the whole list, may be a token", () => {
  const [one, all] = [newStack(), newStack()];
  addCluster(one, listing([PUBLIC_KEY, variable(one, "key").stringValue]));
  addCluster(all, listing(variable(all, "keys").listValue));
  expect(specOf(one).ssh.authorizedKeys).toEqual([PUBLIC_KEY, "${var.key}"]);
  expect(specOf(all).ssh.authorizedKeys).toBe("${var.keys}");
});

describe("on a cloud", () => {
  test("new machines and the bastion get the list, marked for the engine, and no machine is replaced for it", () => {
    const { resource } = synth(onAws({ privateNodes: true }, listing([`${PUBLIC_KEY} alice\n`])));
    for (const name of ["kubeup_prod_bastion", "kubeup_prod_pool_master"]) {
      expect(resource.aws_instance[name].user_data).toContain(`["${PUBLIC_KEY} managed-by-kubeup"]`);
      expect(resource.aws_instance[name].lifecycle.ignore_changes).toContain("user_data");
    }
    const { machines, provider } = resource.terraform_data.kubeup_prod_spec.input;
    expect(machines["prod-master-1"].ssh.jumpHost.managed).toBe(true);
    expect(provider.defaultKey).toBeUndefined();
  });

  test("without a list the engine is told of the first deployer's key", () => {
    expect(specOf(onAws()).provider.defaultKey).toContain("terraform_data.kubeup_prod_ssh_key.input");
  });
});
