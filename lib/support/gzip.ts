import { createWriteStream } from "node:fs";
import { availableParallelism } from "node:os";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { KubeupError, messageOf } from "./errors";

const PIECE_BYTES = 4 << 20;
/** Node.js has no more threads for it. */
const THREADS = Math.min(availableParallelism(), 4);

async function* inPieces(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let [chunks, size] = [[] as Buffer[], 0];
  for await (const chunk of source) {
    chunks.push(chunk);
    if ((size += chunk.length) < PIECE_BYTES) continue;
    yield Buffer.concat(chunks);
    [chunks, size] = [[], 0];
  }
  yield Buffer.concat(chunks);
}

/** Compresses into a private file on several cores, in pieces that gzip reads as one stream. */
export async function gzipTo(source: AsyncIterable<Buffer>, file: string): Promise<void> {
  const compress = (piece: Buffer): Promise<Buffer> => promisify(gzip)(piece, { level: 1, chunkSize: PIECE_BYTES });
  await pipeline(
    Readable.from(inPieces(source), { highWaterMark: 1 }).map(compress, { concurrency: THREADS }),
    createWriteStream(file, { mode: 0o600 }),
  ).catch((error: unknown) => {
    throw new KubeupError("failed", `Cannot write ${file}: ${messageOf(error)}`);
  });
}
