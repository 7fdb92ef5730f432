-- What is sent over TCP while the server is down is lost, though a statement vouches for all time.
CREATE STREAM ticks (ts BIGINT) ORDER BY ts SLACK 0 WITH (transport = 'tcp', port = '${TCP}');
CREATE TABLE vouched (since BIGINT, until BIGINT) WITH (path = 'vouched.csv');
CREATE COMPLETENESS ON ticks FROM vouched;
CREATE SINK counted WITH (path = '../counted.csv');
INSERT INTO counted SELECT window_start, COUNT(*) AS n, COMPLETENESS() AS status FROM ticks [TUMBLE 60];

-- A POST is repeated until it is acknowledged.
CREATE STREAM posts (ts BIGINT) ORDER BY ts SLACK 0 WITH (transport = 'http', port = '${HTTP}', unique = 'ts');
CREATE SINK posted WITH (path = '../posted.csv');
INSERT INTO posted SELECT ts FROM posts;
