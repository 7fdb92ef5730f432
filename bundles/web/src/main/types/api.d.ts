/** The answers of the HTTP API, as openapi.yaml describes them. */
declare namespace Weir {
  type Value = string | number | boolean | null;
  type Span = { start: number; end: number };
  type Period = { since: number | null; until: number | null };
  type Column = { name: string; type: string };
  type Problem = { file: string; line: number; column: number; message: string };
  type Relation = { name: string; kind: string; transport: string; declared: string[] };
  type Input = { name: string; live: boolean; trouble: string; read: number; lost: Record<string, number> };
  type Load = {
    rowsPerSecond: number;
    latencyMillis: number;
    shed: number;
    delivered: number;
    utility: number;
    met: boolean | null;
  };
  type Query = {
    name: string;
    named: boolean;
    live: boolean;
    view: boolean;
    state: string;
    reason: string;
    inputs: string[];
    sink: string | null;
    rows: number;
    stateBytes: number;
    backlogBytes: number;
    lost: Record<string, number>;
    load: Load;
  };
  type Overview = {
    zone: string;
    catalog: Relation[];
    inputs: Input[];
    queries: Query[];
    warnings: { time: number; message: string }[];
  };
  type Step = { depth: number; kind: string; details: string; bundle: string; repeated: boolean; rows: number };
  type Detail = {
    id: string;
    summary: Query;
    columns: Column[];
    label: number | null;
    revises: boolean;
    key: number[] | null;
    steps: Step[];
  };
  type Rows = { skipped: number; times: Value[]; rows: Value[][] };
  type WatchState = { live: boolean; ticks: boolean; reading: boolean; trouble: string };
  type Device = { path: string[]; titles: string[]; service: Period[] };
  type Outage = { device: number; since: number; until: number | null; reason: string };
  type Timeline = {
    state: WatchState;
    cursor: string;
    levels: string[];
    span: Span | null;
    shortened: boolean;
    devices: Device[] | null;
    strangers: { count: number; first: string[] };
    outages: Outage[];
  };
  type Finding = { time: number; device: string; value: number; reason: string };
  type Bucket = {
    start: number;
    rows: number;
    mean: number;
    below: number;
    rules: Record<string, number>;
    findings: Finding[];
  };
  type Metric = { name: string; score: boolean; width: number; buckets: Bucket[] };
  type Quality = { state: WatchState; metrics: Metric[] };
  type Dropped = { reason: string; position: number; detail: string; raw: string };
  type Parameter = { name: string; required: boolean; fallback: string | null; help: string };
  type Plugin = {
    kind: string;
    name: string;
    help: string;
    bundle: string;
    outranked: boolean;
    parameters: Parameter[];
  };
  type Report = {
    title: string;
    overview: Overview;
    queries: Record<string, Detail>;
    rows: Record<string, Rows>;
    timelines: Record<string, Timeline>;
    qualities: Record<string, Quality>;
    dropped: Record<string, Dropped[]>;
  };

  /** Where the pages get what they show: a server, or the data in a report. */
  interface Source {
    overview(): Promise<Overview>;
    timeline(stream: string, cursor: string): Promise<Timeline>;
    quality(stream: string, metric: string): Promise<Quality>;
    dropped(kind: "streams" | "queries", name: string): Promise<Dropped[]>;
    query(name: string): Promise<Detail>;
    /** It ends when the query does. */
    follow(name: string, take: (rows: Rows) => void, signal: AbortSignal): Promise<void>;
  }

  /** What only a server can do. */
  interface Controls {
    check(script: string): Promise<Problem[]>;
    run(script: string): Promise<{ queries?: string[]; problems?: Problem[] }>;
    act(query: string, action: "pause" | "resume" | "drop"): Promise<void>;
    plugins(): Promise<Plugin[]>;
  }

  interface Page {
    title: string;
    element: HTMLElement;
    /** It is called about once a second while the page shows. */
    refresh(overview: Overview): Promise<void>;
  }
}
