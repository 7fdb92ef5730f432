-- What bin/weir-rehearse runs: a little of all that scripts often use. The rows are generated.
CREATE TABLE meters (street STRING, meter STRING) WITH (path = 'meters.csv');
CREATE STREAM readings (ts TIMESTAMP, meter STRING, kwh DOUBLE, seq BIGINT) ORDER BY ts WITH (path = 'readings.csv');
CREATE HIERARCHY ON readings (street, meter) FROM meters;
CREATE COMPLETENESS ON readings WITH (every = '30 minutes');

SELECT window_end, r.meter, COUNT(*), AVG(kwh), SUM(seq), MAX(kwh), COMPLETENESS()
FROM readings [TUMBLE 1 HOUR] AS r JOIN meters AS m ON r.meter = m.meter
WHERE kwh > 0 GROUP BY r.meter;
