-- Each source has given the numbers up to 5 to an open window. HTTP has those up to 10 in its journal alone.
SET checkpoint_interval = '1 hour';

CREATE STREAM followed (n BIGINT) ORDER BY n SLACK 2 WITH (path = 'in.csv', follow = true);
CREATE SINK followed_out WITH (path = 'out/followed.csv');
INSERT INTO followed_out SELECT COUNT(*) AS seen, SUM(n) AS total FROM followed [TUMBLE 100];

CREATE STREAM lines (n BIGINT) ORDER BY n SLACK 2 WITH (transport = 'tcp', port = '${TCP_PORT}');
CREATE SINK lines_out WITH (path = 'out/lines.csv');
INSERT INTO lines_out SELECT COUNT(*) AS seen, SUM(n) AS total FROM lines [TUMBLE 100];

CREATE STREAM posted (n BIGINT) ORDER BY n SLACK 2 WITH (transport = 'http', port = '${HTTP_PORT}');
CREATE SINK posted_out WITH (path = 'out/posted.csv');
INSERT INTO posted_out SELECT COUNT(*) AS seen, SUM(n) AS total FROM posted [TUMBLE 100];

CREATE STREAM pushed (n BIGINT) ORDER BY n SLACK 2 WITH (transport = 'push');
CREATE SINK pushed_out WITH (path = 'out/pushed.csv');
INSERT INTO pushed_out SELECT COUNT(*) AS seen, SUM(n) AS total FROM pushed [TUMBLE 100];

CREATE STREAM generated (ts TIMESTAMP, seq BIGINT) ORDER BY ts SLACK 0 SECONDS WITH (transport = 'generator', devices = 1, every = '6 seconds');
CREATE SINK generated_out WITH (path = 'out/generated.csv');
INSERT INTO generated_out SELECT COUNT(*) AS seen, SUM(seq) AS total FROM generated [TUMBLE 1 MINUTE];

CREATE QUERY figures AS SELECT name, rows_in FROM STATS();
