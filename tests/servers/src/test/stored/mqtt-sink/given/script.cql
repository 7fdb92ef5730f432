-- The numbers up to 3 were written. Those up to 6 are results that wait, and those up to 9 a backlog.
CREATE STREAM numbers (n BIGINT) WITH (transport = 'push');
-- It keeps the stream going while the others wait.
CREATE QUERY ahead AS SELECT n FROM numbers;

CREATE SINK published_out WITH (transport = 'mqtt', url = '${BROKER}', topic = 'out/{n}');
CREATE QUERY published AS INSERT INTO published_out SELECT n FROM numbers;
