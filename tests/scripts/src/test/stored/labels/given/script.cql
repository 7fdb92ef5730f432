-- Each kind of evidence, metric and shedder.
CREATE TABLE fleet (line STRING, k STRING) WITH (path = 'fleet.csv');
CREATE TABLE said (k STRING, since TIMESTAMP, until TIMESTAMP, row_count BIGINT) WITH (path = 'said.csv', on_error = 'null');
CREATE STREAM told (ts TIMESTAMP, k STRING, since TIMESTAMP, until TIMESTAMP, row_count BIGINT) ORDER BY ts WITH (path = 'said.csv');

CREATE STREAM timed (ts TIMESTAMP, k STRING, v BIGINT, x DOUBLE, seq BIGINT) ORDER BY ts SLACK 8 SECONDS WITH (transport = 'tape');
CREATE HIERARCHY ON timed (line, k) FROM fleet;
CREATE COMPLETENESS ON timed WITH (every = '5 seconds');

CREATE SINK timed_labels_out WITH (path = 'out/timed_labels.csv');
CREATE QUERY timed_labels AS INSERT INTO timed_labels_out
SELECT window_end, k, COUNT(*) AS n, COMPLETENESS() AS status, COVERAGE() AS coverage
FROM timed [TUMBLE 20 SECONDS] GROUP BY k INCLUDE EMPTY;

CREATE STREAM numbered (ts TIMESTAMP, k STRING, v BIGINT, x DOUBLE, seq BIGINT) ORDER BY ts SLACK 8 SECONDS WITH (transport = 'tape');
CREATE HIERARCHY ON numbered (line, k) FROM fleet;
CREATE COMPLETENESS ON numbered WITH (sequence = 'seq', modulo = 1000);

CREATE SINK numbered_labels_out WITH (path = 'out/numbered_labels.csv');
CREATE QUERY numbered_labels AS INSERT INTO numbered_labels_out
SELECT window_end, k, COUNT(*) AS n, COMPLETENESS() AS status, COVERAGE() AS coverage
FROM numbered [TUMBLE 20 SECONDS] GROUP BY k INCLUDE EMPTY;

CREATE STREAM listed (ts TIMESTAMP, k STRING, v BIGINT, x DOUBLE, seq BIGINT) ORDER BY ts SLACK 8 SECONDS WITH (transport = 'tape');
CREATE HIERARCHY ON listed (line, k) FROM fleet;
CREATE COMPLETENESS ON listed FROM said;

CREATE SINK listed_labels_out WITH (path = 'out/listed_labels.csv');
CREATE QUERY listed_labels AS INSERT INTO listed_labels_out
SELECT window_end, k, COUNT(*) AS n, COMPLETENESS() AS status, COVERAGE() AS coverage
FROM listed [TUMBLE 20 SECONDS] GROUP BY k INCLUDE EMPTY;

CREATE STREAM confirmed (ts TIMESTAMP, k STRING, v BIGINT, x DOUBLE, seq BIGINT) ORDER BY ts SLACK 8 SECONDS WITH (transport = 'tape');
CREATE HIERARCHY ON confirmed (line, k) FROM fleet;
CREATE COMPLETENESS ON confirmed FROM told;

CREATE SINK confirmed_labels_out WITH (path = 'out/confirmed_labels.csv');
CREATE QUERY confirmed_labels AS INSERT INTO confirmed_labels_out
SELECT window_end, k, COUNT(*) AS n, COMPLETENESS() AS status, COVERAGE() AS coverage
FROM confirmed [TUMBLE 20 SECONDS] GROUP BY k INCLUDE EMPTY;

CREATE SINK parts_out WITH (path = 'out/parts.csv');
CREATE QUERY parts AS INSERT INTO parts_out
SELECT window_end, line, MISSING_ROWS() AS missing, MISSING_PARTS() AS lacking, COMPLETE_PARTS() AS whole
FROM timed [RANGE 40 SECONDS SLIDE 20 SECONDS] GROUP BY line;

CREATE SINK early_out WITH (path = 'out/early.csv');
CREATE QUERY early AS INSERT INTO early_out
SELECT window_end, k, SUM(v) AS total, COMPLETENESS() AS status FROM timed [TUMBLE 20 SECONDS] GROUP BY k EMIT WHEN COMPLETE;

CREATE SINK moving_out WITH (path = 'out/moving.csv');
CREATE QUERY moving AS INSERT INTO moving_out
SELECT k, SUM(v) AS total, COMPLETENESS() AS status FROM timed [PARTITION BY k ROWS 3] GROUP BY k;

CREATE SINK outages_out WITH (path = 'out/outages.csv');
CREATE QUERY outages AS INSERT INTO outages_out
SELECT k, since, until FROM GAPS(timed, longer_than => '4 seconds', hindsight => true);

CREATE SINK roster_out WITH (path = 'out/roster.csv');
CREATE QUERY roster AS INSERT INTO roster_out
SELECT leaf, line, k FROM LEAVES(timed);

CREATE QUALITY ON timed WITH (ontology = 'metrics.ttl');

CREATE SINK judged_out WITH (path = 'out/judged.csv');
CREATE QUERY judged AS INSERT INTO judged_out
SELECT ts, k, QUALITY(*) FROM timed;

CREATE SINK folded_out WITH (path = 'out/folded.csv');
CREATE QUERY folded AS INSERT INTO folded_out
SELECT window_end, k, QUALITY(*), QUALITY_REASON(plausible) AS why, ERROR_BOUND(SUM(x)) AS bound, STANDARD_ERROR(AVG(x)) AS error
FROM timed [RANGE 40 SECONDS SLIDE 20 SECONDS] GROUP BY k;

CREATE SINK described_out WITH (path = 'out/described.csv');
CREATE QUERY described AS INSERT INTO described_out
SELECT seq, name FROM timed CROSS JOIN METRICS(timed) WHERE k = 'a' AND name = 'score';

CREATE SINK measured_out WITH (path = 'out/measured.ttl', metrics = 'urn:weir:stored#');
CREATE QUERY measured AS INSERT INTO measured_out
SELECT window_end, QUALITY(score) AS score FROM timed [TUMBLE 40 SECONDS];

CREATE SINK shed_random_out WITH (path = 'out/shed_random.csv');
CREATE QUERY shed_random AS INSERT INTO shed_random_out
SELECT window_end, k, COUNT(*) AS n, COMPLETENESS() AS status FROM timed [TUMBLE 20 SECONDS] GROUP BY k;
CREATE SHEDDING ON shed_random WITH (shedder = 'random', seed = 3, drop = 0.4);

CREATE SINK shed_semantic_out WITH (path = 'out/shed_semantic.csv');
CREATE QUERY shed_semantic AS INSERT INTO shed_semantic_out
SELECT window_end, k, COUNT(*) AS n, COMPLETENESS() AS status FROM timed [TUMBLE 20 SECONDS] GROUP BY k;
CREATE SHEDDING ON shed_semantic WITH (shedder = 'semantic', utility = 'x', drop = 0.4);

CREATE SINK shed_window_out WITH (path = 'out/shed_window.csv');
CREATE QUERY shed_window AS INSERT INTO shed_window_out
SELECT window_end, k, COUNT(*) AS n, COMPLETENESS() AS status FROM timed [TUMBLE 20 SECONDS] GROUP BY k;
CREATE SHEDDING ON shed_window WITH (shedder = 'window', window = '20 seconds', rotation = 2, drop = 0.4);
CREATE QOS ON shed_random WITH (latency = '0:1, 1s:1, 5s:0', at_least = 0.5);

CREATE STREAM thinned (ts TIMESTAMP, k STRING, v BIGINT, x DOUBLE, seq BIGINT) ORDER BY ts SLACK 3 SECONDS WITH (transport = 'tape');
CREATE SHEDDING ON thinned WITH (drop = 0.3, seed = 5);

CREATE SINK kept_out WITH (path = 'out/kept.csv');
CREATE QUERY kept AS INSERT INTO kept_out
SELECT window_end, COUNT(*) AS n, STANDARD_ERROR(SUM(v)) AS error FROM thinned [TUMBLE 20 SECONDS];

CREATE SINK shed_out WITH (path = 'out/shed.csv');
CREATE QUERY shed AS INSERT INTO shed_out
SELECT reason, position FROM DROPPED(thinned) WHERE reason = 'shed';
