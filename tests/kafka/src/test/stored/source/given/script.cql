-- The numbers up to 5, from two partitions, are in an open window.

CREATE STREAM consumed (n BIGINT) ORDER BY n SLACK 2 WITH (transport = 'kafka', servers = '${SERVERS}', topic = '${TOPIC}');
CREATE SINK consumed_out WITH (path = 'out/consumed.csv');
INSERT INTO consumed_out SELECT COUNT(*) AS seen, SUM(n) AS total FROM consumed [TUMBLE 100];
