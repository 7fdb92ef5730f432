-- Queries that a cluster divides in each of its ways.
SET checkpoint_interval = '200 ms';
SET time_zone = 'Europe/Berlin';
CREATE TABLE fleet (vehicle_type STRING, line STRING, vehicle STRING) WITH (transport = 'generator', devices = 6, roster = true);
CREATE STREAM reports (ts TIMESTAMP, vehicle STRING, seq BIGINT, boardings BIGINT, speed DOUBLE) ORDER BY ts SLACK 2 MINUTES
  WITH (transport = 'generator', devices = 6, every = '1 minute', length = '150 days', outages = 0.0005, disorder = '30 seconds');
CREATE HIERARCHY ON reports (vehicle_type, line, vehicle) FROM fleet;
CREATE COMPLETENESS ON reports WITH (every = '1 minute');
CREATE QUALITY ON reports WITH (ontology = 'fleet.ttl');
CREATE VIEW rare AS SELECT ts, vehicle, seq, boardings FROM reports WHERE seq % 4000 = 1;

CREATE SINK zoned_out WITH (path = 'out/zoned.csv');
CREATE QUERY zoned AS INSERT INTO zoned_out
SELECT window_start, COUNT(*) AS n, SUM(boardings) AS boardings FROM reports [TUMBLE 8 HOURS];

CREATE SINK trusted_out WITH (path = 'out/trusted.csv');
CREATE QUERY trusted AS INSERT INTO trusted_out
SELECT window_end, vehicle, COUNT(*) AS n, CASE WHEN QUALITY(varied) > 0.6 THEN 'good' ELSE 'stuck' END AS trust, COMPLETENESS() AS status
FROM reports [TUMBLE 2 DAYS] GROUP BY vehicle;

CREATE SINK visits_out WITH (path = 'out/visits.csv');
CREATE QUERY visits AS INSERT INTO visits_out
SELECT vehicle, window_start, COUNT(*) AS n, MEDIAN(boardings) AS middle FROM rare [PARTITION BY vehicle SESSION 68 HOURS] GROUP BY vehicle;

CREATE SINK pairs_out WITH (path = 'out/pairs.csv');
CREATE QUERY pairs AS INSERT INTO pairs_out
SELECT a.vehicle, a.seq AS one, b.seq AS other FROM rare [TUMBLE 8 DAYS] AS a JOIN rare [TUMBLE 8 DAYS] AS b
ON a.vehicle = b.vehicle AND a.seq < b.seq;

CREATE SINK rises_out WITH (path = 'out/rises.csv');
CREATE QUERY rises AS INSERT INTO rises_out
SELECT vehicle, seq, boardings - LAG(boardings) OVER (PARTITION BY vehicle) AS rise FROM rare;

CREATE SINK moving_out WITH (path = 'out/moving.csv');
CREATE QUERY moving AS INSERT INTO moving_out
SELECT SUM(seq) AS total, APPROX_QUANTILE(boardings, 0.5) AS middle FROM rare [RANGE 9 DAYS];

CREATE SINK outages_out WITH (path = 'out/outages.csv');
CREATE QUERY outages AS INSERT INTO outages_out
SELECT vehicle, since, until FROM GAPS(reports);
