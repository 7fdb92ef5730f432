-- A generated fleet that reports every second, with outages that open and close, and now and then an impossible reading.

CREATE TABLE fleet (vehicle_type STRING, line STRING, vehicle STRING)
  WITH (transport = 'generator', devices = 48, roster = true);
CREATE STREAM reports (ts TIMESTAMP, vehicle STRING, boardings BIGINT, speed DOUBLE) ORDER BY ts SLACK 1 SECOND
  WITH (transport = 'generator', devices = 48, every = '1 second', disorder = '1 second',
        outages = 0.03, outage_length = '15 seconds', bad_values = 0.005);

CREATE HIERARCHY ON reports (line, vehicle) FROM fleet;
CREATE COMPLETENESS ON reports WITH (every = '1 second');
CREATE QUALITY ON reports WITH (ontology = 'city.ttl');

CREATE QUERY speeds AS
SELECT window_start, line, ROUND(AVG(speed) FILTER (WHERE QUALITY(sound) = 1), 1) AS speed, COUNT(*) AS reports,
       COMPLETENESS() AS status, ROUND(QUALITY(sound), 2) AS sound
FROM reports [TUMBLE 5 SECONDS]
GROUP BY line INCLUDE EMPTY;

CREATE QUERY outages AS
SELECT line, vehicle, since, until FROM GAPS(reports);
