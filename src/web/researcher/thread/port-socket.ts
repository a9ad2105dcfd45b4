import { Duplex } from "node:stream";
import type { MessagePort } from "node:worker_threads";

/** Sent when the reader has room for another chunk, so that a large download never piles up in memory. */
const READY = "ready";

/**
 * Wraps a MessagePort as a socket for Node's HTTP client and server. Unlike a real socket it needs no TCP port that
 * others could reach, and no file, which a full disk would refuse.
 *
 * With `transfer`, written chunks are moved instead of copied, so the writer must not use them again.
 */
export function socketOn(port: MessagePort, { transfer = false } = {}): Duplex {
  let written: (() => void) | undefined;
  let [paused, closed] = [false, false];
  const socket = new Duplex({
    write(piece: Buffer<ArrayBuffer>, _encoding, done) {
      if (closed) return done();
      written = done;
      // A chunk that shares its memory with others, as small ones do, cannot be moved.
      port.postMessage(piece, transfer && piece.length === piece.buffer.byteLength ? [piece.buffer] : []);
    },
    read() {
      if (paused) port.postMessage(READY);
      paused = false;
    },
    final(done) {
      port.close();
      done();
    },
    destroy(error, done) {
      port.close();
      done(error);
    },
  });
  const finishWrite = () => {
    const done = written;
    written = undefined;
    done?.();
  };
  port.on("message", (message: Uint8Array | typeof READY) => {
    if (message === READY) return finishWrite();
    if (socket.push(message)) port.postMessage(READY);
    else paused = true;
  });
  port.on("close", () => {
    closed = true;
    socket.push(null);
    finishWrite();
  });
  return socket;
}
