// What JavaScript's library does to types. A member that is not listed is still the library's.
// Members that start with `_` are not JavaScript's: they say what iterating, awaiting or a type guard gives.
type Partial<T> = T;
type Required<T> = T;
type Readonly<T> = T;
type NonNullable<T> = T;
type Pick<T, K> = T;
type Omit<T, K> = T;
type Exclude<T, U> = T;
type Extract<T, U> = T;
type Awaited<T> = T;
type PropsWithChildren<T> = T;
interface Record<K, V> { [key: string]: V }
interface _Guard<T> { _tested: T }

interface Iterable<T> { _element(): T }
interface Iterator<T> extends Iterable<T> { next(): { value: T } }
type IterableIterator<T> = Iterator<T>;
type Generator<T> = Iterator<T>;
type AsyncIterable<T> = Iterable<T>;
type AsyncIterator<T> = Iterator<T>;
type AsyncGenerator<T> = Iterator<T>;

declare class Boolean {}
declare class Number { toFixed(digits?: any): string; toString(radix?: any): string }
declare class String {
  split(at?: any): string[]; replace(from: any, to: any): string; slice(from?: any, to?: any): string; substring(from?: any, to?: any): string;
  trim(): string; toLowerCase(): string; toUpperCase(): string; concat(...more: any[]): string; repeat(count: any): string;
  charAt(at: any): string; charCodeAt(at: any): number; startsWith(start: any): boolean; endsWith(end: any): boolean;
  match(pattern: any): string[]; search(pattern: any): number; normalize(form?: any): string; padStart(width: any): string;
}
declare class RegExp { test(text: any): boolean; exec(text: any): string[] }
declare class Date { static now(): number; static parse(text: any): number; getTime(): number }
declare class Error { message: string }

declare class Array<T> extends Iterable<T> {
  static from<U>(items: Iterable<U>): U[];
  static from<U, V>(items: Iterable<U>, map: (item: U) => V): V[];
  static of<U>(...items: U[]): U[];
  static isArray(value: any): boolean;
  [index: number]: T;
  length: number;
  at(index: any): T; pop(): T; shift(): T; push(...items: T[]): number; unshift(...items: T[]): number;
  slice(from?: any, to?: any): T[]; splice(...where: any[]): T[]; concat(...more: any[]): T[]; reverse(): T[]; fill(item: any): T[];
  sort(order?: (a: T, b: T) => number): T[]; toSorted(order?: (a: T, b: T) => number): T[]; flat(depth?: any): T;
  filter(test: (item: T) => any): T[]; find(test: (item: T) => any): T; findLast(test: (item: T) => any): T; findIndex(test: (item: T) => any): number;
  some(test: (item: T) => any): boolean; every(test: (item: T) => any): boolean; forEach(run: (item: T) => any): void;
  map<U>(map: (item: T) => U): U[]; flatMap<U>(map: (item: T) => U[]): U[];
  reduce<U>(add: (sum: U, item: T) => U, start?: U): U; reduceRight<U>(add: (sum: U, item: T) => U, start?: U): U;
  indexOf(item: any): number; includes(item: any): boolean; join(separator?: any): string;
  keys(): Iterator<number>; values(): Iterator<T>; entries(): Iterator<[number, T]>;
}
type ReadonlyArray<T> = Array<T>;
type ArrayLike<T> = Array<T>;

declare class Set<T> extends Iterable<T> {
  constructor(items?: Iterable<T>);
  add(item: T): this; has(item: T): boolean; delete(item: T): boolean; clear(): void;
  forEach(run: (item: T) => any): void; keys(): Iterator<T>; values(): Iterator<T>;
}
type ReadonlySet<T> = Set<T>;
declare class Map<K, V> extends Iterable<[K, V]> {
  constructor(entries?: Iterable<[K, V]>);
  get(key: K): V; set(key: K, value: V): this; has(key: K): boolean; delete(key: K): boolean; clear(): void;
  forEach(run: (value: V, key: K) => any): void; keys(): Iterator<K>; values(): Iterator<V>; entries(): Iterator<[K, V]>;
}
type ReadonlyMap<K, V> = Map<K, V>;
declare class WeakMap<K, V> extends Map<K, V> {}
declare class WeakRef<T> { constructor(target: T); deref(): T }

declare class Promise<T> {
  static resolve<U>(value?: U | Promise<U>): Promise<U>;
  static reject(error?: any): Promise<any>;
  static all<U>(all: Iterable<U | Promise<U>>): Promise<U[]>;
  _awaited(): T;
  then<U>(next?: (value: T) => U | Promise<U>, failed?: any): Promise<U>; catch(failed?: any): Promise<T>; finally(run?: any): Promise<T>;
}
type PromiseLike<T> = Promise<T>;

declare class Object {
  static keys(object: any): string[];
  static values<V>(object: Record<string, V>): V[];
  static entries<V>(object: Record<string, V>): [string, V][];
  static assign<T>(target: T, ...sources: any[]): T;
  static freeze<T>(object: T): T;
  static create<T>(prototype: T): T;
  hasOwnProperty(key: any): boolean; valueOf(): this;
}
declare class Function { call(...all: any[]): any; apply(...all: any[]): any; bind(...all: any[]): any }

// What streams, emitters and the console have, so that a project's only namesake is not taken for it.
interface _Common {
  on(): any; once(): any; off(): any; emit(): any; pipe(): any; write(): any; end(): any; read(): any; close(): any; destroy(): any;
  log(): any; warn(): any; error(): any; abort(): any; focus(): any; remove(): any; append(): any; json(): any; text(): any; return(): any;
  addEventListener(): any; removeEventListener(): any; addListener(): any; removeListener(): any;
}
