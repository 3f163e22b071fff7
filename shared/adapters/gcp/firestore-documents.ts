import type {
  CollectionReference,
  DocumentReference,
  DocumentSnapshot,
  Firestore,
  Query,
} from "@google-cloud/firestore";
import { z } from "zod";
import { UsageError } from "../../core/util/errors.js";
import { hashOf } from "../../core/util/hash.js";
import { assertIndexed, type Collection, type IndexField } from "./indexes.js";
import { GRPC, succeeds } from "./status.js";

/** Firestore takes 1 MiB, of which the other fields need a little. */
const MAX_JSON_BYTES = 1_000_000;
const PAGE_DOCUMENTS = 2000;

type Key = (string | number)[];
type Fields = Record<string, string | number | boolean | Date | null | string[]>;
type Conditions = Record<string, string | number | boolean | string[] | undefined>;

export interface DocumentKind<Value> {
  collection: Collection;
  schema: z.ZodType<Value>;
  keyOf(value: Value): Key;
  /** What is stored beside the value, for queries and for the TTL policy. */
  fieldsOf(value: Value): Fields;
}

/** A collection of values. Each is stored as JSON text, since Firestore refuses nested arrays and some keys. */
export class Documents<Value> {
  private readonly collection: CollectionReference;

  constructor(
    private readonly firestore: Firestore,
    private readonly kind: DocumentKind<Value>,
  ) {
    this.collection = firestore.collection(kind.collection);
  }

  async get(key: Key): Promise<Value | undefined> {
    const snapshot = await this.at(key).get();
    return snapshot.exists ? decode(this.kind.schema, snapshot) : undefined;
  }

  async set(value: Value): Promise<void> {
    await this.placeOf(value).set(this.encode(value));
  }

  /** False if it exists. */
  async create(value: Value): Promise<boolean> {
    return succeeds(this.placeOf(value).create(this.encode(value)), GRPC.alreadyExists);
  }

  /** Returns how many were new. The writer keeps to 500 a second, so those that exist are first sorted out by reading. */
  async createMissing(values: Value[]): Promise<number> {
    if (values.length === 0) return 0;
    const found = await this.firestore.getAll(...values.map((value) => this.placeOf(value)), { fieldMask: [] });
    const missing = values
      .filter((_, index) => !found[index]?.exists)
      .map((value) => ({ place: this.placeOf(value), data: this.encode(value) }));
    const writer = this.firestore.bulkWriter();
    const writes = missing.map(({ place, data }) => succeeds(writer.create(place, data), GRPC.alreadyExists));
    const [created] = await Promise.all([Promise.all(writes), writer.close()]);
    return created.filter(Boolean).length;
  }

  /** A compare-and-set. Unlike a transaction it takes no lock, so a worker that dies holds up nobody. */
  async update(key: Key, change: (value: Value) => Value | undefined): Promise<Value | undefined> {
    for (;;) {
      const snapshot = await this.at(key).get();
      if (!snapshot.exists) return undefined;
      const current = decode(this.kind.schema, snapshot);
      const changed = change(current);
      if (!changed) return current;
      const write = snapshot.ref.update(this.encode(changed), { lastUpdateTime: snapshot.updateTime });
      if (await succeeds(write, GRPC.failedPrecondition, GRPC.notFound)) return changed;
    }
  }

  /**
   * `after` holds values of the order's fields. It reads a page at a time, because a snapshot takes several times the
   * memory of its value.
   */
  async list(
    conditions: Conditions,
    limit = Number.POSITIVE_INFINITY,
    order: IndexField[] = [],
    after?: Key,
  ): Promise<Value[]> {
    const values: Value[] = [];
    let query = this.where(conditions, order);
    if (after) query = query.startAfter(...after);
    while (values.length < limit) {
      const { docs } = await query.limit(Math.min(PAGE_DOCUMENTS, limit - values.length)).get();
      values.push(...docs.map((snapshot) => decode(this.kind.schema, snapshot)));
      if (docs.length < PAGE_DOCUMENTS) break;
      query = query.startAfter(docs.at(-1));
    }
    return values;
  }

  async count(conditions: Conditions): Promise<number> {
    return (await this.where(conditions).count().get()).data().count;
  }

  async deleteWhere(conditions: Conditions): Promise<void> {
    const { docs } = await this.where(conditions).select().get();
    const writer = this.firestore.bulkWriter();
    await Promise.all([...docs.map(({ ref }) => writer.delete(ref)), writer.close()]);
  }

  private where(conditions: Conditions, order: IndexField[] = []): Query {
    const given = Object.entries(conditions).filter(([, value]) => value !== undefined);
    assertIndexed(
      this.kind.collection,
      given.map(([field]) => field),
      order,
    );
    let query: Query = this.collection;
    for (const [field, value] of given) query = query.where(field, Array.isArray(value) ? "in" : "==", value);
    for (const field of order) query = query.orderBy(field.path, field.order === "ASCENDING" ? "asc" : "desc");
    return query;
  }

  private at(key: Key): DocumentReference {
    return this.collection.doc(documentId(key));
  }

  private placeOf(value: Value): DocumentReference {
    return this.at(this.kind.keyOf(value));
  }

  private encode(value: Value): Fields {
    return encode(this.kind.collection, value, this.kind.fieldsOf(value));
  }
}

/** Any text makes a valid id this way, and tasks that are numbered in a row do not crowd one range of keys. */
export function documentId(key: Key): string {
  return hashOf(...key.map(String)).slice(0, 32);
}

export function encode(collection: string, value: unknown, fields: Fields): Fields {
  const json = JSON.stringify(value);
  if (Buffer.byteLength(json) > MAX_JSON_BYTES) {
    throw new UsageError(
      `A record of ${collection} is over 1 MB, which Firestore cannot hold. Name fewer files or ids in one run.`,
    );
  }
  return { ...fields, json };
}

export function decode<Value>(schema: z.ZodType<Value>, snapshot: DocumentSnapshot): Value {
  return schema.parse(JSON.parse(z.string().parse(snapshot.get("json"))));
}
