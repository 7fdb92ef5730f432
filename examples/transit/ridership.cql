-- How many people boarded each bus in each hour, and which of these counts can be trusted?
-- The data is generated; README.md in this folder says what went wrong in it.

CREATE TABLE fleet (vehicle_type STRING, line STRING, vehicle STRING, since TIMESTAMP) WITH (path = 'fleet.csv');
CREATE STREAM scans (ts TIMESTAMP FROM 'time', vehicle STRING, stop STRING, card BIGINT)
  ORDER BY ts WITH (path = 'scans.csv');

-- Who should be sending, and since when.
CREATE HIERARCHY ON scans (vehicle_type, line, vehicle) FROM fleet;

-- The evidence: every quarter of an hour, each bus states how many scans it sent.
CREATE TABLE receipts (vehicle STRING, since TIMESTAMP, until TIMESTAMP, row_count BIGINT)
  WITH (path = 'receipts.csv');
CREATE COMPLETENESS ON scans FROM receipts;

-- What a believable scan looks like.
CREATE QUALITY ON scans WITH (ontology = 'scans.ttl');

SELECT window_start AS hour, vehicle AS bus, COUNT(*) AS boardings,
       COMPLETENESS() AS status, ROUND(COVERAGE(), 2) AS coverage, ROUND(QUALITY(genuine), 2) AS genuine,
       CASE WHEN COMPLETENESS() = 'UNKNOWN' THEN 'NO: no news'
            WHEN COMPLETENESS() = 'PARTIAL' THEN 'NO: scans missing'
            WHEN QUALITY(genuine) < 1 THEN 'NO: reader stuck'
            WHEN COUNT(*) = 0 THEN 'yes: a true zero'
            ELSE 'yes'
       END AS trust
FROM scans [TUMBLE 1 HOUR]
GROUP BY vehicle INCLUDE EMPTY;
