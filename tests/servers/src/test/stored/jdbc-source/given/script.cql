-- It was stopped partway through the answer.
SET batch_size = 4;

CREATE STREAM asked (n BIGINT) ORDER BY n SLACK 2 WITH (transport = 'jdbc', url = '${DATABASE}', user = 'weir', password = '${PASSWORD}', query = 'SELECT n FROM generate_series(1, 20000) AS n');
CREATE SINK asked_out WITH (path = 'out/asked.csv');
INSERT INTO asked_out SELECT COUNT(*) AS seen, SUM(n) AS total FROM asked [TUMBLE 1000000];
