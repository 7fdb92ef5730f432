-- The numbers up to 3 were written. Those up to 6 are results that wait, and those up to 9 a backlog.
CREATE STREAM numbers (n BIGINT) WITH (transport = 'push');
-- It keeps the stream going while the others wait.
CREATE QUERY ahead AS SELECT n FROM numbers;

CREATE SINK plain_out WITH (transport = 'kafka', servers = '${SERVERS}', topic = '${TOPIC}');
CREATE QUERY plain AS INSERT INTO plain_out SELECT 'plain' AS sink, n FROM numbers;

CREATE SINK keyed_out WITH (transport = 'kafka', servers = '${SERVERS}', topic = '${TOPIC}', key = 'n');
CREATE QUERY keyed AS INSERT INTO keyed_out SELECT 'keyed' AS sink, n FROM numbers;
