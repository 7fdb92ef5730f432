openapi: 3.1.0
info:
  title: Weir
  version: "1"
  description: >-
    The API of `weir serve`. Every route but /health and /health/live needs the token, and answers 401 without it. A
    request from another origin gets 403. Event times and their spans are milliseconds since 1970, or ticks. Answers may gain fields.
servers:
  - url: /
security:
  - token: []
paths:
  /:
    get:
      summary: The console. Without the token it is the same page, which then asks for that, with status 401.
      responses:
        "200": { description: A page., content: { text/html: {} } }
        "4XX": { description: The same page., content: { text/html: {} } }
  /health:
    get:
      summary: Whether all queries do their work. It needs no token, so /api/overview alone says which does not, and why.
      security: []
      responses:
        "200":
          description: They do.
          content:
            application/json:
              schema: { type: object, properties: { status: { const: up } } }
        "503":
          description: One has failed, is suspended, or has waited five seconds for a connection.
          content:
            application/json:
              schema: { type: object, properties: { status: { const: down } } }
        "4XX": { $ref: "#/components/responses/Refused" }
  /health/live:
    get:
      summary: Whether the process answers, for a supervisor that would restart it.
      security: []
      responses:
        "200":
          description: It does.
          content:
            application/json:
              schema: { type: object, properties: { status: { const: up } } }
        "4XX": { $ref: "#/components/responses/Refused" }
  /metrics:
    get:
      summary: The figures of the inputs and the queries, for Prometheus.
      responses:
        "200": { description: Prometheus's text format., content: { text/plain: {} } }
        "4XX": { $ref: "#/components/responses/Refused" }
  /api/openapi.yaml:
    get:
      summary: This description.
      responses:
        "200": { description: OpenAPI., content: { application/yaml: {} } }
        "4XX": { $ref: "#/components/responses/Refused" }
  /api/overview:
    get:
      summary: The catalog, the inputs, the queries and the latest warnings.
      responses:
        "200":
          description: The session.
          content: { application/json: { schema: { $ref: "#/components/schemas/Overview" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
  /api/plugins:
    get:
      summary: The plug-ins on offer.
      responses:
        "200":
          description: By kind and name.
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Plugin" } } } }
        "4XX": { $ref: "#/components/responses/Refused" }
  /api/check:
    parameters: [{ $ref: "#/components/parameters/Language" }]
    post:
      summary: Finds a script's errors, and changes nothing.
      requestBody: { $ref: "#/components/requestBodies/Script" }
      responses:
        "200":
          description: The errors, which may be none.
          content:
            application/json:
              schema: { type: object, properties: { problems: { $ref: "#/components/schemas/Problems" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
  /api/scripts:
    parameters: [{ $ref: "#/components/parameters/Language" }]
    post:
      summary: Runs a script, whose paths start from the deploy folder. One with an error changes nothing.
      requestBody: { $ref: "#/components/requestBodies/Script" }
      responses:
        "201":
          description: Its queries have started. They stay until they are dropped.
          content:
            application/json:
              schema: { type: object, properties: { queries: { type: array, items: { type: string } } } }
        "4XX": { $ref: "#/components/responses/Refused" }
  /api/select:
    parameters:
      - { $ref: "#/components/parameters/Language" }
      - name: format
        in: query
        description: "With none, `Accept: text/csv` chooses CSV too."
        schema: { enum: [json, jsonl, csv], default: json }
    post:
      summary: Runs one select that ends, as from a materialized view, and answers with its rows. It changes nothing.
      requestBody: { $ref: "#/components/requestBodies/Script" }
      responses:
        "200":
          description: All the rows, spelt as a sink of that format would. A select that fails gets status 409.
          headers:
            Weir-Warning:
              description: One for each of the select's first warnings, as of rows that were left out. All but printable ASCII is percent-encoded.
              schema: { type: string }
          content:
            application/json: { schema: { type: array, items: { type: object } } }
            application/jsonl: {}
            text/csv: {}
        "4XX": { $ref: "#/components/responses/Refused" }
  /api/views:
    get:
      summary: The materialized views of live streams. Each is also a query of the same name, whose rows are its changes.
      responses:
        "200":
          description: Oldest first.
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/View" } } } }
        "4XX": { $ref: "#/components/responses/Refused" }
  /api/queries/{name}:
    parameters: [{ $ref: "#/components/parameters/Name" }]
    get:
      summary: A query's figures, columns and plan.
      responses:
        "200":
          description: The query.
          content: { application/json: { schema: { $ref: "#/components/schemas/Detail" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
    delete:
      summary: Stops a query, and forgets it. A materialized view goes only with DROP VIEW.
      responses:
        "204": { description: Done. }
        "4XX": { $ref: "#/components/responses/Refused" }
  /api/queries/{name}/rows:
    parameters:
      - { $ref: "#/components/parameters/Name" }
      - name: Last-Event-ID
        in: header
        description: The id of the last event that was had of this query, to go on after it.
        schema: { type: string }
    get:
      summary: A query's results as server-sent events, from the oldest of the 5,000 or more that are kept.
      responses:
        "200":
          description: >-
            Each event's data is JSON. `columns` comes first, with a name and a type for each. `rows` has `rows`, as
            arrays, their event `times`, and how many rows were `skipped` before them because the reader was behind. A
            TIMESTAMP is ISO 8601; NaN, an infinity and a whole number beyond 2^53 are texts. So are a DECIMAL, an
            INTERVAL, BYTES and a nested value, spelt as in CSV. `status` has the `state`
            and the `reason`, whenever those change, and `end` has them last.
          content: { text/event-stream: {} }
        "503": { $ref: "#/components/responses/Refused" }
        "4XX": { $ref: "#/components/responses/Refused" }
  /api/queries/{name}/pause:
    parameters: [{ $ref: "#/components/parameters/Name" }]
    post:
      summary: Holds a query's results back.
      responses:
        "204": { description: It has been asked to. }
        "4XX": { $ref: "#/components/responses/Refused" }
  /api/queries/{name}/resume:
    parameters: [{ $ref: "#/components/parameters/Name" }]
    post:
      summary: Lets a paused query go on.
      responses:
        "204": { description: It has been asked to. }
        "4XX": { $ref: "#/components/responses/Refused" }
  /api/streams/{name}/timeline:
    parameters:
      - { $ref: "#/components/parameters/Name" }
      - { name: after, in: query, description: The cursor of an earlier answer., schema: { type: string } }
    get:
      summary: A stream's roster and outages. A finite stream is read for this; ask again until it has been.
      responses:
        "200":
          description: Within the span, a device in service is vouched for wherever it has no outage.
          content: { application/json: { schema: { $ref: "#/components/schemas/Timeline" } } }
        "4XX": { $ref: "#/components/responses/Refused" }
  /api/streams/{name}/quality:
    parameters:
      - { $ref: "#/components/parameters/Name" }
      - { name: metric, in: query, description: The one to give with its rules and findings., schema: { type: string } }
    get:
      summary: A stream's metrics over time. A finite stream is read for this too.
      responses:
        "200":
          description: The metrics.
          content:
            application/json:
              schema:
                type: object
                properties:
                  state: { $ref: "#/components/schemas/Watching" }
                  metrics: { type: array, items: { $ref: "#/components/schemas/Metric" } }
        "4XX": { $ref: "#/components/responses/Refused" }
  /api/streams/{name}/dropped:
    parameters: [{ $ref: "#/components/parameters/Name" }]
    get:
      summary: The last hundred losses of a stream or a table.
      responses:
        "200":
          description: Oldest first.
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Dropped" } }
        "4XX": { $ref: "#/components/responses/Refused" }
  /api/queries/{name}/dropped:
    parameters: [{ $ref: "#/components/parameters/Name" }]
    get:
      summary: The last thousand rows that a query has set aside.
      responses:
        "200":
          description: Oldest first.
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Dropped" } }
        "4XX": { $ref: "#/components/responses/Refused" }
components:
  securitySchemes:
    token: { type: http, scheme: bearer, description: The text of run/token in the data folder. }
  parameters:
    Name: { name: name, in: path, required: true, schema: { type: string } }
    Language: { name: language, in: query, schema: { type: string, default: cql } }
  requestBodies:
    Script: { required: true, content: { text/plain: { schema: { type: string } } } }
  responses:
    Refused:
      description: Why the request was not met. A script's errors come with status 400 and their places.
      content:
        application/json:
          schema:
            type: object
            properties:
              error: { type: string }
              problems: { $ref: "#/components/schemas/Problems" }
  schemas:
    Texts: { type: array, items: { type: string } }
    Bound: { type: [integer, "null"] }
    State: { enum: [planned, running, paused, suspended, ended, stopped, failed] }
    Columns:
      type: array
      items:
        type: object
        properties:
          name: { type: string }
          type: { enum: [boolean, bigint, double, string, timestamp, interval, bytes, decimal, array, row, map] }
    View:
      type: object
      properties:
        name: { type: string }
        state: { $ref: "#/components/schemas/State" }
        reason: { type: string }
        columns: { $ref: "#/components/schemas/Columns" }
        key: { $ref: "#/components/schemas/Texts" }
    Problems:
      type: array
      items:
        type: object
        properties:
          file: { type: string, description: "posted.cql, or a file that the script names." }
          line: { type: integer, description: "From 1, or 0 if it has no place." }
          column: { type: integer, description: "From 1, in code points." }
          message: { type: string }
    Overview:
      type: object
      properties:
        zone: { type: string }
        catalog:
          type: array
          items:
            type: object
            properties:
              name: { type: string }
              kind: { enum: [stream, table, view, materialized view, sink] }
              transport: { type: string }
              declared: { $ref: "#/components/schemas/Texts" }
        inputs:
          type: array
          items:
            type: object
            properties:
              name: { type: string }
              live: { type: boolean }
              trouble: { type: string, description: Why it is not connected. }
              read: { type: integer }
              lost: { type: object, additionalProperties: { type: integer } }
        queries: { type: array, items: { $ref: "#/components/schemas/Query" } }
        warnings:
          type: array
          items: { type: object, properties: { time: { type: integer }, message: { type: string } } }
    Dropped:
      type: object
      properties:
        reason: { type: string }
        position: { type: integer }
        detail: { type: string }
        raw: { type: string }
    Query:
      type: object
      properties:
        name: { type: string }
        named: { type: boolean }
        live: { type: boolean }
        view: { type: boolean, description: Whether it keeps the materialized view of its name. }
        state: { $ref: "#/components/schemas/State" }
        reason: { type: string }
        inputs: { $ref: "#/components/schemas/Texts" }
        sink: { type: [string, "null"] }
        rows: { type: integer }
        stateBytes: { type: integer }
        backlogBytes: { type: integer }
        lost: { type: object, additionalProperties: { type: integer } }
        load:
          type: object
          properties:
            rowsPerSecond: { type: number }
            latencyMillis: { type: number }
            shed: { type: integer }
            delivered: { type: number }
            utility: { type: number }
            met: { type: [boolean, "null"] }
    Detail:
      type: object
      properties:
        id: { type: string, description: It differs for a query that has replaced another. }
        summary: { $ref: "#/components/schemas/Query" }
        columns: { $ref: "#/components/schemas/Columns" }
        label: { type: [integer, "null"], description: The place of the column of COMPLETENESS(). }
        revises: { type: boolean, description: Whether the first column says insert or retract. }
        key:
          type: [array, "null"]
          description: The places of the columns in which a row agrees with the one that it replaces, if that is known.
          items: { type: integer }
        steps:
          type: array
          description: From the result down. A step's inputs follow it, one deeper, unless it is repeated.
          items:
            type: object
            properties:
              depth: { type: integer }
              kind: { type: string }
              details: { type: string }
              bundle: { type: string }
              repeated: { type: boolean }
              rows: { type: integer }
    Watching:
      type: object
      properties:
        live: { type: boolean }
        ticks: { type: boolean }
        reading: { type: boolean, description: Whether more may come. }
        trouble: { type: string, description: Why nothing more is learnt. }
    Timeline:
      type: object
      properties:
        state: { $ref: "#/components/schemas/Watching" }
        cursor: { type: string }
        levels: { $ref: "#/components/schemas/Texts" }
        span: { type: [object, "null"], properties: { start: { type: integer }, end: { type: integer } } }
        shortened: { type: boolean, description: Whether earlier times have been forgotten. }
        devices:
          type: [array, "null"]
          description: Null if they are as before. The outages are then only those that have changed.
          items:
            type: object
            properties:
              path: { $ref: "#/components/schemas/Texts" }
              titles: { $ref: "#/components/schemas/Texts" }
              service:
                type: array
                items:
                  type: object
                  properties:
                    since: { $ref: "#/components/schemas/Bound" }
                    until: { $ref: "#/components/schemas/Bound" }
        strangers:
          type: object
          properties: { count: { type: integer }, first: { $ref: "#/components/schemas/Texts" } }
        outages:
          type: array
          description: Each replaces that of its device and start. One that ends where it starts was none.
          items:
            type: object
            properties:
              device: { type: integer, description: Its place among the devices. }
              since: { type: integer }
              until: { $ref: "#/components/schemas/Bound" }
              reason: { type: string }
    Metric:
      type: object
      properties:
        name: { type: string }
        score: { type: boolean, description: "Whether it runs from 0, bad, to 1, good." }
        width: { type: integer }
        buckets:
          type: array
          items:
            type: object
            properties:
              start: { type: integer }
              rows: { type: integer }
              mean: { type: number }
              below: { type: integer, description: The rows with a value under 1. }
              rules: { type: object, additionalProperties: { type: integer } }
              findings:
                type: array
                items:
                  type: object
                  properties:
                    time: { type: integer }
                    device: { type: string }
                    value: { type: number }
                    reason: { type: string }
    Plugin:
      type: object
      properties:
        kind: { type: string }
        name: { type: string }
        help: { type: string }
        bundle: { type: string }
        outranked: { type: boolean }
        parameters:
          type: array
          items:
            type: object
            properties:
              name: { type: string }
              kind: { type: string }
              required: { type: boolean }
              fallback: { type: [string, "null"] }
              choices: { $ref: "#/components/schemas/Texts" }
              help: { type: string }
