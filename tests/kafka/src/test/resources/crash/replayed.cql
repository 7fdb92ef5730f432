-- Streams that can replay. Each result starts with its time.
CREATE TABLE meters (street STRING, meter STRING) WITH (path = 'meters.csv');

CREATE STREAM filed (ts BIGINT, meter STRING, kwh BIGINT, seq BIGINT) ORDER BY ts SLACK 25
  WITH (path = '${READINGS}', format = 'jsonl', follow = true);
CREATE HIERARCHY ON filed (street, meter) FROM meters;
CREATE COMPLETENESS ON filed WITH (sequence = 'seq');
CREATE QUALITY ON filed WITH (ontology = 'meters.ttl');

CREATE STREAM sent (ts BIGINT, meter STRING, kwh BIGINT) ORDER BY ts SLACK 25
  WITH (transport = 'kafka', servers = '${SERVERS}', topic = 'readings');
CREATE HIERARCHY ON sent (street, meter) FROM meters;
CREATE COMPLETENESS ON sent WITH (every = 10);
CREATE QUALITY ON sent WITH (ontology = 'meters.ttl');

CREATE SINK judged WITH (path = '../judged.csv');
INSERT INTO judged SELECT ts, meter, kwh, QUALITY(genuine) AS genuine, QUALITY(smooth) AS smooth FROM filed;

CREATE SINK streets WITH (path = '../streets.csv');
INSERT INTO streets SELECT window_start, street, COUNT(*) AS n, SUM(kwh) AS kwh, COMPLETENESS() AS status,
  COVERAGE() AS coverage, ROUND(QUALITY(genuine), 9) AS genuine
FROM sent [RANGE 120 SLIDE 60] GROUP BY street INCLUDE EMPTY;

CREATE SINK pairs WITH (path = '../pairs.csv');
INSERT INTO pairs SELECT window_start, a.meter, COUNT(*) AS n
FROM filed [TUMBLE 60] AS a JOIN sent [TUMBLE 60] AS b ON a.meter = b.meter AND a.kwh < b.kwh GROUP BY a.meter;

CREATE SINK lost WITH (path = '../lost.csv');
INSERT INTO lost SELECT window_start, COUNT(*) AS n FROM DROPPED(filed) [TUMBLE 60];

CREATE SINK totals WITH (transport = 'kafka', servers = '${SERVERS}', topic = '${TOTALS}', format = 'csv', header = false);
INSERT INTO totals SELECT window_start, meter, SUM(kwh) AS kwh, COMPLETENESS() AS status, MISSING_ROWS() AS missing,
  ROUND(QUALITY(smooth), 9) AS smooth
FROM filed [TUMBLE 60] GROUP BY meter INCLUDE EMPTY;
