SET time_zone = 'Asia/Singapore';
CREATE STREAM east (ts TIMESTAMP, k STRING, v BIGINT, x DOUBLE, seq BIGINT) ORDER BY ts SLACK 1 HOUR WITH (path = '../in/readings.jsonl', follow = true);

CREATE SINK singapore_out WITH (path = '../out/singapore.csv');
CREATE QUERY singapore AS INSERT INTO singapore_out
SELECT window_start, window_end, COUNT(*) AS n, SUM(seq) AS total FROM east [TUMBLE 2 HOURS];
