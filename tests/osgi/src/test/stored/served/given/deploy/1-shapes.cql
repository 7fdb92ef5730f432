-- Shapes that later versions plan or label in another way.
CREATE TABLE fleet (line STRING, k STRING) WITH (path = 'fleet.csv');
CREATE STREAM s (ts TIMESTAMP, k STRING, v BIGINT, x DOUBLE, seq BIGINT) ORDER BY ts SLACK 1 HOUR WITH (path = '../in/readings.jsonl', follow = true);
CREATE HIERARCHY ON s (line, k) FROM fleet;
CREATE COMPLETENESS ON s WITH (every = '100 minutes');
CREATE QUALITY ON s WITH (ontology = 'metrics.ttl');

CREATE SINK newest_out WITH (path = '../out/newest.csv');
CREATE QUERY newest AS INSERT INTO newest_out
SELECT k, seq FROM (SELECT k, seq, v FROM s [LATEST BY k]) AS l WHERE v >= 0;

CREATE SINK bounded_out WITH (path = '../out/bounded.csv');
CREATE QUERY bounded AS INSERT INTO bounded_out
SELECT a.k, a.seq AS one, b.seq AS other
FROM s AS a LEFT JOIN s AS b ON a.k = b.k AND b.ts > a.ts AND b.ts <= a.ts + INTERVAL '2' HOUR;

CREATE SINK trusted_out WITH (path = '../out/trusted.csv');
CREATE QUERY trusted AS INSERT INTO trusted_out
SELECT window_end, k, COUNT(*) AS n, CASE WHEN QUALITY(varied) = 1 THEN 'good' ELSE 'stuck' END AS trust, COMPLETENESS() AS status
FROM s [TUMBLE 6 HOURS] GROUP BY k;

CREATE SINK dated_out WITH (path = '../out/dated.csv');
CREATE QUERY dated AS INSERT INTO dated_out
SELECT DATE(ts) AS day, COUNT(*) AS n, COMPLETENESS() AS status FROM s [TUMBLE 1 WEEK] GROUP BY DATE(ts);
