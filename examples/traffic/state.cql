-- How is the traffic on each section of a road, and how far can that be believed?
-- The data is generated; README.md in this folder says what went wrong in it.

CREATE STREAM messages (
  ts TIMESTAMP, received TIMESTAMP, car STRING, app STRING, speed DOUBLE, acceleration DOUBLE,
  latitude DOUBLE, longitude DOUBLE, position_error DOUBLE, metres AS (longitude - 6) / 0.0000142)
  ORDER BY ts SLACK 1 MINUTE WITH (path = 'messages.csv');
CREATE QUALITY ON messages WITH (ontology = 'messages.ttl');

CREATE TABLE sections (road STRING, section BIGINT, west DOUBLE, east DOUBLE) WITH (path = 'sections.csv');
CREATE TABLE works (site STRING, started TIMESTAMP, road STRING, section BIGINT) WITH (path = 'works.csv');

-- No view selects a quality attribute: they travel with the rows.
CREATE VIEW located AS
  SELECT m.ts, s.road, s.section, m.speed
  FROM messages AS m JOIN sections AS s ON m.longitude >= s.west AND m.longitude < s.east;

CREATE VIEW flows AS
  SELECT window_start AS since, road, section, AVG(speed) AS speed FROM located [TUMBLE 2 MINUTES] GROUP BY road, section;

SELECT f.since, f.section, ROUND(f.speed) AS speed,
       CASE WHEN f.speed < 35 THEN 'jam' WHEN f.speed < 65 THEN 'slow' ELSE 'free' END AS state,
       w.site AS works, QUALITY(messages) AS messages, ROUND(QUALITY(age)) AS age, ROUND(QUALITY(drift)) AS drift,
       ROUND(QUALITY(coherent), 2) AS coherent, ROUND(QUALITY(confidence), 2) AS confidence
FROM flows AS f LEFT JOIN works AS w ON f.road = w.road AND f.section = w.section AND w.started <= f.since;
