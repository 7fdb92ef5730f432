-- Made-up counts of a press that is staffed in the early shift alone.
CREATE STREAM presses (ts TIMESTAMP, parts BIGINT) ORDER BY ts WITH (path = 'presses.csv');
CREATE QUALITY ON presses WITH (ontology = 'presses.ttl');

SELECT window_start, shift_name(window_start) AS shift, SUM(parts) AS parts, QUALITY(staffed) AS staffed
FROM presses [shift(8 HOURS)];
