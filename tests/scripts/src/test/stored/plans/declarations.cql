CREATE TABLE fleet (k STRING) WITH (path = 'fleet.csv');
CREATE STREAM a (ts TIMESTAMP, k STRING, v BIGINT, x DOUBLE) ORDER BY ts SLACK 5 SECONDS WITH (path = 'rows.csv');
CREATE STREAM b (ts TIMESTAMP, k STRING, v BIGINT, x DOUBLE) ORDER BY ts SLACK 5 SECONDS WITH (path = 'rows.csv');
CREATE HIERARCHY ON a (k) FROM fleet;
CREATE COMPLETENESS ON a WITH (every = '1 minute');
CREATE QUALITY ON a WITH (ontology = 'metrics.ttl');
