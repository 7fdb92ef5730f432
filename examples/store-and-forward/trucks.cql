-- Trucks report every ten minutes. One that has no signal keeps its reports, and sends them when it has one again.

CREATE TABLE fleet (depot STRING, truck STRING) WITH (path = 'fleet.csv');
CREATE STREAM reports (ts TIMESTAMP, truck STRING, km BIGINT) ORDER BY ts SLACK 1 MINUTE LATE 3 DAYS
  WITH (transport = 'http', port = 8081, format = 'csv');

CREATE HIERARCHY ON reports (depot, truck) FROM fleet;
CREATE COMPLETENESS ON reports WITH (every = '10 minutes');

-- With no EMIT CHANGES, this waits for the slack alone.
CREATE SINK outages WITH (transport = 'jdbc', url = '${DB_URL}', user = '${DB_USER}', password = '${DB_PASSWORD}',
  table = 'outages', key = 'truck, since');
INSERT INTO outages SELECT truck, since, until FROM GAPS(reports);

-- This gives each hour as soon as it is over, and puts it right for three days.
CREATE SINK distances WITH (transport = 'jdbc', url = '${DB_URL}', user = '${DB_USER}', password = '${DB_PASSWORD}',
  table = 'distances', key = 'hour, depot');
INSERT INTO distances
SELECT window_start AS hour, depot, SUM(km) AS km, COMPLETENESS() AS status
FROM reports [TUMBLE 1 HOUR] GROUP BY depot EMIT CHANGES;
