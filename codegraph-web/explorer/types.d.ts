// The shapes of the server's answers, as far as the explorer reads them.

export interface Sym {
  id: number;
  name: string;
  qualified_name: string;
  label: string;
  file: string;
  line: number;
  parameters?: string;
  is_test?: boolean;
}

export interface Page<Row> {
  result: Row[];
  total: number;
  truncated: boolean;
  next_offset?: number;
  branch: string;
  notices?: string[];
}

export interface NoMatch {
  selector: string;
  candidates: Sym[];
  candidates_total: number;
  suggestions: string[];
  notices?: string[];
}

export interface Site {
  line: number;
  text: string;
  inferred?: boolean;
}

export interface Link extends Sym {
  relation: string;
  sites: Site[];
  sites_total?: number;
  via?: string;
}

export interface Unresolved {
  name: string;
  file: string;
  line: number;
  text: string;
}

export interface Links extends Page<Link> {
  unresolved?: Unresolved[];
  unresolved_total?: number;
}

export interface Called {
  name: string;
  resolution: string;
  id?: number;
}

export interface SourceLine {
  line: number;
  text: string;
  calls?: Called[];
}

export interface Source extends Page<SourceLine> {
  symbol: Sym;
  language: string;
  doc: string;
  parent: Sym | null;
  members: Sym[];
  members_total: number;
}

export interface Hop extends Sym {
  via?: string;
  call_line?: number;
  call_text?: string;
  inferred?: boolean;
}

export interface Impacted extends Sym {
  depth: number;
  relation: string;
  from: string;
  via?: string;
  inferred?: boolean;
}

export interface Region {
  entity: string;
  files: number;
  lines: number;
  connections: number;
  commits: number;
  parts?: Region[];
}

export interface Changed extends Sym {
  change: string;
  was?: string;
}

export interface EdgeChange {
  change: string;
  relation: string;
  source: string;
  target: string;
  file: string;
  line: number;
}

export interface Branches {
  project: string;
  current: string;
  branch: string;
  branches: string[];
  tags: string[];
  labels: string[];
}

export interface Answers {
  sign_in: { token: string };
  list_repos: { repositories: { project: string }[] };
  list_branches: Branches;
  source: Source;
  folders: Page<Region>;
  "tools/search_code": Page<Sym & { doc?: string }>;
  "tools/find_symbol": Page<Sym>;
  "tools/get_callers": Links;
  "tools/get_callees": Links;
  "tools/get_neighbors": Links;
  "tools/query": Page<number[]>;
  "tools/find_path": Page<{ path: Hop[] }> & { source: Sym; dest: Sym; include_tests: boolean };
  "tools/impact_analysis": Page<Impacted> & { symbol: Sym; by_depth: number[]; files: number; tests: number };
  "tools/who_owns": Page<{ owner: string; name: string; lines: number }> & { codeowners: string[] };
  "tools/co_changes": Page<{ entity: string; count: number }>;
  "tools/diff_branches": Page<Changed> & { counts: Record<string, number>; edges: EdgeChange[]; edges_total: number };
}

/** Asks a route about the project and branch in view. */
export type Ask = <R extends keyof Answers>(route: R, fields?: object, signal?: AbortSignal) => Promise<Answers[R]>;

/** What a link holds. An empty value is left out. */
export type Place = Record<string, string | undefined>;

/** What a view is drawn from. */
export interface Scene {
  place: Place;
  branches: Branches;
  ask: Ask;
  /** Aborted when the view is left. */
  signal: AbortSignal;
}
