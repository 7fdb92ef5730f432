-- The webhook has taken the numbers up to 3, and the TCP peer none. Those up to 6 are results that wait, and those up to 9 a backlog.
CREATE STREAM numbers (n BIGINT) WITH (transport = 'push');
-- It keeps the stream going while the others wait.
CREATE QUERY ahead AS SELECT n FROM numbers;

CREATE SINK hook_out WITH (transport = 'http', url = '${HOOK_URL}');
CREATE QUERY hook AS INSERT INTO hook_out SELECT n FROM numbers;

CREATE SINK peer_out WITH (transport = 'tcp', port = '${PEER_PORT}', format = 'csv');
CREATE QUERY peer AS INSERT INTO peer_out SELECT n FROM numbers;
