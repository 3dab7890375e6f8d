import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { LOOPBACK } from "../../lib/support/ports";

function relay(from: Socket, to: Socket, milliseconds: number): void {
  from.setNoDelay().on("error", () => to.destroy());
  from.on("data", (data) => setTimeout(() => to.write(data), milliseconds));
  from.on("end", () => setTimeout(() => to.end(), milliseconds));
}

/** Another port for this one on loopback, through which a round trip takes that much longer. */
export async function slowLink(port: number, milliseconds: number): Promise<number> {
  const server = createServer({ allowHalfOpen: true }, (near) => {
    const far = connect({ port, host: LOOPBACK, allowHalfOpen: true });
    relay(near, far, milliseconds / 2);
    relay(far, near, milliseconds / 2);
  });
  await once(server.listen(0, LOOPBACK).unref(), "listening");
  return (server.address() as AddressInfo).port;
}
