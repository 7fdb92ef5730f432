-- It was planned in the zone that the script before it had set.
CREATE STREAM plain (ts TIMESTAMP, k STRING, v BIGINT, x DOUBLE, seq BIGINT) ORDER BY ts SLACK 1 HOUR WITH (path = '../in/readings.jsonl', follow = true);

CREATE SINK inherited_out WITH (path = '../out/inherited.csv');
CREATE QUERY inherited AS INSERT INTO inherited_out
SELECT window_start, window_end, COUNT(*) AS n, SUM(seq) AS total FROM plain [TUMBLE 1 DAY];
