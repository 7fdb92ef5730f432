CREATE TABLE fleet (k STRING PRIMARY KEY) WITH (path = 'fleet.csv');
CREATE STREAM s (ts BIGINT, k STRING, v BIGINT) ORDER BY ts SLACK 3 LATE 60 WITH (transport = 'tape', keep = '1000');
CREATE HIERARCHY ON s (k) FROM fleet;
CREATE COMPLETENESS ON s WITH (every = '5');
CREATE STREAM keyed (ts BIGINT, k STRING, v BIGINT, PRIMARY KEY (k, ts)) ORDER BY ts SLACK 8 LATE 60
  WITH (transport = 'tape', deleted = 'v = 0');

CREATE SINK windows WITH (path = 'out/windows.csv');
INSERT INTO windows SELECT window_start, k, SUM(v), COMPLETENESS() FROM s [TUMBLE 20] GROUP BY k EMIT CHANGES;

CREATE SINK sessions WITH (path = 'out/sessions.csv');
INSERT INTO sessions SELECT window_start, k, SUM(v), COVERAGE() FROM s [PARTITION BY k SESSION 7] GROUP BY k EMIT CHANGES;

CREATE SINK totals WITH (path = 'out/totals.csv');
INSERT INTO totals SELECT k, SUM(v) FROM keyed GROUP BY k EMIT CHANGES;

CREATE SINK versions WITH (path = 'out/versions.csv');
INSERT INTO versions SELECT ts, k, v FROM keyed;

CREATE MATERIALIZED VIEW steps AS SELECT window_start, k, MAX(v), COMPLETENESS() FROM s [TUMBLE 10] GROUP BY k;
