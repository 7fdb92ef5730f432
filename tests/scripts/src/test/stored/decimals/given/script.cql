-- What has another meaning since: DECIMAL, a literal with a point, a cast with a size, and aliases that are keywords.
CREATE STREAM s (ts TIMESTAMP, k VARCHAR(1), v BIGINT, x DECIMAL(6, 1), seq NUMERIC, tenth AS v * 0.1)
  ORDER BY ts SLACK 3 SECONDS WITH (transport = 'tape');
CREATE TABLE fleet (line STRING, k STRING) WITH (path = 'fleet.csv');
CREATE HIERARCHY ON s (line, k) FROM fleet;
CREATE COMPLETENESS ON s WITH (every = '5 seconds');
CREATE VIEW billed AS SELECT ts, k, x * 0.07 + v * 0.1 AS cost FROM s WHERE v > 0.5;

CREATE SINK totals_out WITH (path = 'out/totals.csv');
CREATE QUERY totals AS INSERT INTO totals_out
SELECT window_end, k, SUM(x) AS x, SUM(tenth) AS tenths, MAX(seq) AS seq, CAST(SUM(x) / 3 AS DECIMAL(10, 2)) AS third,
  CAST(k || 'bc' AS VARCHAR(1)) AS uncut, 0.1 + 0.2 AS inexact, COMPLETENESS() AS label
FROM s [RANGE 60 SECONDS SLIDE 20 SECONDS] GROUP BY k;

CREATE SINK bills_out WITH (path = 'out/bills.csv');
CREATE QUERY bills AS INSERT INTO bills_out SELECT k, SUM(cost) AS cost FROM billed [TUMBLE 45 SECONDS] GROUP BY k;

CREATE SINK pairs_out WITH (path = 'out/pairs.csv');
CREATE QUERY pairs AS INSERT INTO pairs_out
SELECT semi.x AS x, b.x AS other FROM s [TUMBLE 30 SECONDS] semi JOIN s [TUMBLE 30 SECONDS] AS b ON semi.seq = b.seq + 1.0 AND semi.k = b.k;
