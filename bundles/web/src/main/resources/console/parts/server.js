/** The server does not accept the token. */
export class Unknown extends Error {}

/**
 * The HTTP API.
 * @implements {Weir.Source}
 * @implements {Weir.Controls}
 */
export class Server {
  /** @param {string} token */
  constructor(token) {
    this.token = token;
  }

  /**
   * @param {string} path
   * @param {RequestInit} [request]
   */
  async send(path, request) {
    const response = await fetch(`api/${path}`, {
      ...request,
      headers: { Authorization: `Bearer ${this.token}` },
    }).catch(() => {
      throw new Error("The server does not answer");
    });
    if (response.status === 401)
      throw new Unknown("The server does not accept the token; load the page again to sign in");
    if (!response.ok && response.status !== 400) {
      throw new Error(
        (await response.json().catch(() => ({}))).error ?? `The server answers with status ${response.status}`,
      );
    }
    return response;
  }

  /**
   * @param {string} path
   * @param {RequestInit} [request]
   */
  async json(path, request) {
    return (await this.send(path, request)).json();
  }

  overview = () => this.json("overview");
  plugins = () => this.json("plugins");

  /** @type {Weir.Source["timeline"]} */
  timeline = (stream, cursor) => this.json(`streams/${encodeURIComponent(stream)}/timeline?after=${cursor}`);

  /** @type {Weir.Source["quality"]} */
  quality = (stream, metric) =>
    this.json(`streams/${encodeURIComponent(stream)}/quality?metric=${encodeURIComponent(metric)}`);

  /** @type {Weir.Source["dropped"]} */
  dropped = (kind, name) => this.json(`${kind}/${encodeURIComponent(name)}/dropped`);

  /** @type {Weir.Source["query"]} */
  query = (name) => this.json(`queries/${encodeURIComponent(name)}`);

  /** @type {Weir.Controls["check"]} */
  check = async (body) => (await this.json("check", { method: "POST", body })).problems;

  /** @type {Weir.Controls["run"]} */
  run = (body) => this.json("scripts", { method: "POST", body });

  /** @type {Weir.Controls["act"]} */
  act = async (query, action) => {
    const path = `queries/${encodeURIComponent(query)}`;
    await (action === "drop"
      ? this.send(path, { method: "DELETE" })
      : this.send(`${path}/${action}`, { method: "POST" }));
  };

  /** An EventSource could not send the token. @type {Weir.Source["follow"]} */
  follow = async (name, take, signal) => {
    const { body } = await this.send(`queries/${encodeURIComponent(name)}/rows`, { signal });
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let piece = await reader?.read(); piece && !piece.done; piece = await reader?.read()) {
      const events = (rest + piece.value).split("\n\n");
      rest = events.pop() ?? "";
      for (const event of events) {
        const [, kind, data] = /event: (\w+)\ndata: (.*)/s.exec(event) ?? [];
        if (kind === "rows") take(JSON.parse(data));
        if (kind === "end") return;
      }
    }
    throw new Error("The results have broken off");
  };
}
