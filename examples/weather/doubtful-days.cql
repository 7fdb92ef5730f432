-- On which days should an airport's weather not be taken at its word? README.md in this folder says where the file is.

CREATE STREAM weather (
  ts TIMESTAMP FROM 'time_hour', origin STRING, temp DOUBLE, dewp DOUBLE, wind_speed DOUBLE, wind_gust DOUBLE, pressure DOUBLE)
  ORDER BY ts WITH (path = 'weather.csv');

CREATE TABLE airports (origin STRING, since TIMESTAMP) WITH (path = 'airports.csv');
CREATE HIERARCHY ON weather (origin) FROM airports;
CREATE COMPLETENESS ON weather WITH (every = '1 hour');
CREATE QUALITY ON weather WITH (ontology = 'weather.ttl');

SET time_zone = 'America/New_York';

SELECT window_start AS day, origin, ROUND(AVG(temp), 1) AS temp, ERROR_BOUND(AVG(temp)) AS error, ROUND(MAX(wind_speed)) AS wind,
       COMPLETENESS() AS status, MISSING_ROWS() AS missing, ROUND(QUALITY(filled), 2) AS filled, ROUND(QUALITY(sound), 2) AS sound
FROM weather [TUMBLE 1 DAY]
GROUP BY origin INCLUDE EMPTY
HAVING COMPLETENESS() <> 'COMPLETE' OR QUALITY(sound) < 1;
