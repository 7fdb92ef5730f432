-- The numbers up to 5 are in an open window, and those up to 10 in the journal alone.
SET checkpoint_interval = '1 hour';

CREATE STREAM heard (n BIGINT) ORDER BY n SLACK 2 WITH (transport = 'mqtt', url = '${BROKER}', topic = 'in', client_id = 'stored');
CREATE SINK heard_out WITH (path = 'out/heard.csv');
INSERT INTO heard_out SELECT COUNT(*) AS seen, SUM(n) AS total FROM heard [TUMBLE 100];
