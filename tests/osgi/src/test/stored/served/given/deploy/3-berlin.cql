SET time_zone = 'Europe/Berlin';
CREATE STREAM west (ts TIMESTAMP, k STRING, v BIGINT, x DOUBLE, seq BIGINT) ORDER BY ts SLACK 1 HOUR WITH (path = '../in/readings.jsonl', follow = true);

CREATE SINK berlin_out WITH (path = '../out/berlin.csv');
CREATE QUERY berlin AS INSERT INTO berlin_out
SELECT window_start, window_end, COUNT(*) AS n, SUM(seq) AS total FROM west [TUMBLE 8 HOURS];

CREATE SINK berlin_rows_out WITH (path = '../out/berlin_rows.csv');
CREATE QUERY berlin_rows AS INSERT INTO berlin_rows_out
SELECT k, seq FROM west [TUMBLE 8 HOURS];

CREATE SINK berlin_hops_out WITH (path = '../out/berlin_hops.csv');
CREATE QUERY berlin_hops AS INSERT INTO berlin_hops_out
SELECT window_start, COUNT(*) AS n FROM west [RANGE 16 HOURS SLIDE 8 HOURS];
