-- The numbers up to 3 were written. Those up to 6 are results that wait, and those up to 9 a backlog.
CREATE STREAM numbers (n BIGINT) WITH (transport = 'push');
-- It keeps the stream going while the others wait.
CREATE QUERY ahead AS SELECT n FROM numbers;

CREATE SINK inserted_out WITH (transport = 'jdbc', url = '${DATABASE}', user = 'weir', password = '${PASSWORD}', table = 'inserted');
CREATE QUERY inserted AS INSERT INTO inserted_out SELECT n FROM numbers;

CREATE SINK upserted_out WITH (transport = 'jdbc', url = '${DATABASE}', user = 'weir', password = '${PASSWORD}', table = 'upserted', key = 'k');
CREATE QUERY upserted AS INSERT INTO upserted_out SELECT n % 8 AS k, n FROM numbers;
