-- Queries that between them keep every kind of state. The readings are generated.
SET spool_memory = '8 KB';
CREATE TABLE fleet (line STRING, k STRING) WITH (path = 'fleet.csv', refresh = '1 hour');
CREATE TABLE said (k STRING, since BIGINT, until BIGINT, row_count BIGINT) WITH (path = 'said.csv');
CREATE TABLE depots (k STRING, depot STRING) WITH (path = 'fleet.csv');
CREATE STREAM s (ts BIGINT, k STRING, v BIGINT, seq BIGINT) ORDER BY ts SLACK 3
  WITH (transport = 'tape', unique = 'k, seq', unique_within = '10');
CREATE HIERARCHY ON s (line, k) FROM fleet;
CREATE COMPLETENESS ON s WITH (every = '5');
CREATE COMPLETENESS ON s WITH (sequence = 'seq');
CREATE COMPLETENESS ON s FROM said;
CREATE QUALITY ON s WITH (ontology = 'readings.ttl');

CREATE SINK labelled WITH (path = 'out/labelled.csv');
INSERT INTO labelled
SELECT window_end, line, COUNT(*), SUM(v), AVG(v), MIN(k), MAX(v), STDDEV(v), MEDIAN(v), FIRST(v), COUNT(DISTINCT v),
       COMPLETENESS(), COVERAGE(), QUALITY(moving), QUALITY(steady)
FROM s [RANGE 40 SLIDE 10] GROUP BY line INCLUDE EMPTY;

CREATE SINK early WITH (path = 'out/early.csv');
INSERT INTO early SELECT window_end, k, SUM(v), COMPLETENESS() FROM s [TUMBLE 20] GROUP BY k EMIT CHANGES;

CREATE SINK outages WITH (path = 'out/outages.csv');
INSERT INTO outages SELECT * FROM GAPS(s);

CREATE SINK losses WITH (path = 'out/losses.jsonl');
INSERT INTO losses SELECT reason, position FROM DROPPED(s);

CREATE SINK pairs WITH (path = 'out/pairs.csv');
INSERT INTO pairs
SELECT a.ts AS earlier, b.ts AS later, d.depot
FROM s [TUMBLE 30] AS a JOIN s [TUMBLE 30] AS b ON a.v = b.v AND a.ts < b.ts JOIN depots AS d ON d.k = a.k
ORDER BY earlier, later, d.depot LIMIT 3;

CREATE SINK standing WITH (path = 'out/standing.csv');
INSERT INTO standing
SELECT ISTREAM a.k, SUM(b.v) AS total FROM s [LATEST BY k] AS a JOIN s [RANGE 12] AS b ON a.v = b.v GROUP BY a.k;

CREATE SINK visits WITH (path = 'out/visits.csv');
INSERT INTO visits SELECT k, window_start, COUNT(*) FROM s [PARTITION BY k SESSION 8] GROUP BY k;

CREATE SINK steps WITH (path = 'out/steps.csv');
INSERT INTO steps SELECT SUM(v) AS total FROM s [ROWS 7 SLIDE 5];

CREATE SINK behind WITH (path = 'out/behind.csv');
CREATE QUERY paused AS INSERT INTO behind SELECT ts, v - LAG(v) OVER (PARTITION BY k) AS rise FROM s;
