// The socket to the server, which reconnects by itself.

import { Decoder } from "@msgpack/msgpack";
import type { Command, Update } from "../protocol";

export type LinkState = "online" | "offline" | "signed-out";

const FIRST_RETRY_MS = 100;
const LAST_RETRY_MS = 2000;

const decoder = new Decoder({ useBigInt64: true });

export function decode<Message>(bytes: ArrayBuffer): Message {
  return decoder.decode(bytes) as Message;
}

export class Link {
  /** How many edits and changes have been sent on this connection. */
  edits = 0;
  private socket: WebSocket | undefined;
  private retry = FIRST_RETRY_MS;
  private ended = false;

  constructor(
    private readonly path: string,
    private readonly receive: (updates: Update[]) => void,
    private readonly report: (state: LinkState) => void,
  ) {
    this.connect();
  }

  get online(): boolean {
    return this.socket !== undefined;
  }

  /** Says whether it was sent. */
  send(command: Command): boolean {
    if (!this.socket) return false;
    // Half of a surrogate pair is not text, and the server would refuse the whole message.
    const whole = (_: string, value: unknown): unknown =>
      typeof value === "string" ? value.toWellFormed() : value;
    this.socket.send(JSON.stringify(command, whole));
    if (command.type === "edit" || command.type === "change") this.edits += 1;
    return true;
  }

  end(): void {
    this.ended = true;
  }

  private connect(): void {
    const socket = new WebSocket(`ws://${location.host}/socket/${this.path}`);
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
      if (!this.socket) {
        [this.socket, this.edits, this.retry] = [socket, 0, FIRST_RETRY_MS];
        this.report("online");
      }
      this.receive(decode(data));
    };
    socket.onclose = async () => {
      this.socket = undefined;
      if (this.ended) return;
      // A socket does not say why it failed.
      const answer = await fetch("/").catch(() => undefined);
      this.report(answer?.status === 401 ? "signed-out" : "offline");
      setTimeout(() => this.connect(), this.retry);
      this.retry = Math.min(2 * this.retry, LAST_RETRY_MS);
    };
  }
}
