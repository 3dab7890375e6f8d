import { availableParallelism } from "node:os";
import { addressFlags, commonFlags, limitFlags, nodeFlags } from "../../../lib/drivers/containers/run-flags";

const limits = (processes: string) => `Limit            Soft Limit  Hard Limit  Units
Max processes    1024        ${processes}       processes
Max open files   1024        20000       files
`;

describe("limitFlags", () => {
  test("asks for the caller's hard limits", () => {
    expect(limitFlags(limits("9000"), 32768)).toEqual(["--ulimit=nofile=20000:20000", "--ulimit=nproc=9000:9000"]);
  });

  test.each(["96345", "unlimited"])("keeps a process limit of %s within the highest pid", (processes) => {
    expect(limitFlags(limits(processes), 32768)).toContain("--ulimit=nproc=32768:32768");
  });

  test("asks for nothing where there is no /proc", () => {
    expect(limitFlags("", Infinity)).toEqual([]);
  });
});

test("Docker gets none of Podman's own flags", () => {
  expect(commonFlags("docker")).toEqual(["--detach", "--pull=never", "--restart=unless-stopped"]);
  expect(commonFlags("podman")).toContain("--systemd=false");
});

describe("nodeFlags", () => {
  const machine = { name: "demo-web-1", id: "1", pool: "web", role: "minion" } as const;

  test("names the host after the machine and limits nothing by default", () => {
    const flags = nodeFlags(machine);
    expect(flags).toContain("--hostname=demo-web-1");
    expect(flags.join(" ")).not.toMatch(/--cpus|--memory/);
  });

  test("applies the pool's sizes, with no more CPUs than this computer has", () => {
    expect(nodeFlags({ ...machine, cpus: 4096, memoryMiB: 2048 })).toEqual(
      expect.arrayContaining([`--cpus=${availableParallelism()}`, "--memory=2048m"]),
    );
  });
});

test("an address always has the same hardware address", () => {
  expect(addressFlags("10.213.0.11")).toEqual(["--ip=10.213.0.11", "--mac-address=02:6b:0a:d5:00:0b"]);
});
