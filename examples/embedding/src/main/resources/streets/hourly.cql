CREATE TABLE meters (street STRING, meter STRING) WITH (path = 'meters.csv');
CREATE STREAM readings (ts TIMESTAMP, meter STRING, kwh DOUBLE) ORDER BY ts SLACK 5 MINUTES WITH (transport = 'push');
CREATE HIERARCHY ON readings (street, meter) FROM meters;
CREATE COMPLETENESS ON readings WITH (every = '1 hour');
CREATE QUALITY ON readings WITH (ontology = 'readings.ttl');

CREATE QUERY hourly AS
SELECT window_start, street, SUM(kwh) AS kwh, COMPLETENESS() AS status, QUALITY(plausible) AS plausible
FROM readings [TUMBLE 1 HOUR] GROUP BY street INCLUDE EMPTY;
