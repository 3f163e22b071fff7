import {
  closeSync,
  createReadStream,
  existsSync,
  linkSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
} from "node:fs";
import { readdir, rm, writeFile } from "node:fs/promises";
import { dirname, join, relative, sep } from "node:path";
import type { Blobs, ByteRange } from "../../core/ports.js";
import { Drafts } from "./drafts.js";

type Content = Parameters<Blobs["create"]>[1];

/** Calls that return at once are synchronous, since a trip through the thread pool takes several times as long. */
export class FileBlobs implements Blobs {
  private readonly drafts: Drafts;

  constructor(private readonly root: string) {
    this.drafts = new Drafts(join(root, "drafts"));
  }

  pathOf(key: string): string {
    return join(this.root, key);
  }

  async create(key: string, content: Content): Promise<boolean> {
    try {
      // Unlike a rename, a link fails if the name is taken.
      await this.write(key, content, linkSync);
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
      throw error;
    }
  }

  replace(key: string, content: Content): Promise<void> {
    return this.write(key, content, renameSync);
  }

  async exists(key: string): Promise<boolean> {
    return existsSync(this.pathOf(key));
  }

  async read(key: string, range?: ByteRange): Promise<Buffer> {
    if (!range) return readFileSync(this.pathOf(key));
    const file = openSync(this.pathOf(key), "r");
    try {
      const buffer = Buffer.allocUnsafe(range.end - range.start);
      return buffer.subarray(0, readSync(file, buffer, 0, buffer.length, range.start));
    } finally {
      closeSync(file);
    }
  }

  stream(key: string): AsyncIterable<Buffer> {
    // Larger chunks would pile up between collections, and set a run's peak of memory.
    return createReadStream(this.pathOf(key));
  }

  async list(prefix: string): Promise<string[]> {
    if (!existsSync(this.pathOf(prefix))) return [];
    const entries = await readdir(this.pathOf(prefix), { recursive: true, withFileTypes: true });
    const paths = entries.flatMap((entry) => (entry.isFile() ? join(entry.parentPath, entry.name) : []));
    return paths.map((path) => relative(this.root, path).replaceAll(sep, "/"));
  }

  async concatenate(key: string, parts: string[]): Promise<void> {
    await this.create(key, this.streamAll(parts));
  }

  async delete(keys: string[]): Promise<void> {
    for (const key of keys) await rm(this.pathOf(key), { force: true });
  }

  async deleteFolder(prefix: string): Promise<void> {
    await rm(this.pathOf(prefix), { recursive: true, force: true });
  }

  private async write(key: string, content: Content, publish: typeof linkSync): Promise<void> {
    const path = this.pathOf(key);
    const draft = this.drafts.newPath();
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    try {
      await writeFile(draft, content, { mode: 0o600 });
      publish(draft, path);
    } finally {
      rmSync(draft, { force: true });
    }
  }

  private async *streamAll(keys: string[]): AsyncGenerator<Buffer> {
    for (const key of keys) yield* this.stream(key);
  }
}
