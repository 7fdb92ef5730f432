-- Every window and relational operator, and each format of a file sink.
CREATE STREAM s (ts TIMESTAMP, k STRING, v BIGINT, x DOUBLE, seq BIGINT) ORDER BY ts SLACK 3 SECONDS WITH (transport = 'tape');
CREATE TABLE depots (k STRING, depot STRING) WITH (path = 'fleet.csv');

CREATE SINK tumbling_out WITH (path = 'out/tumbling.csv');
CREATE QUERY tumbling AS INSERT INTO tumbling_out
SELECT window_start, window_end, k, COUNT(*) AS n, SUM(v) AS total FROM s [TUMBLE 20 SECONDS OFFSET 5 SECONDS CLOSED RIGHT] GROUP BY k;

CREATE SINK hopping_out WITH (path = 'out/hopping.csv');
CREATE QUERY hopping AS INSERT INTO hopping_out
SELECT window_start, window_end, k, COUNT(*) AS n, SUM(v) AS total FROM s [RANGE 30 SECONDS SLIDE 10 SECONDS] GROUP BY k;

CREATE SINK monthly_out WITH (path = 'out/monthly.csv');
CREATE QUERY monthly AS INSERT INTO monthly_out
SELECT window_start, window_end, k, COUNT(*) AS n, SUM(v) AS total FROM s [TUMBLE 1 MONTH] GROUP BY k;

CREATE SINK since_reset_out WITH (path = 'out/since_reset.csv');
CREATE QUERY since_reset AS INSERT INTO since_reset_out
SELECT window_start, window_end, k, COUNT(*) AS n, SUM(v) AS total FROM s [LANDMARK RESET 1 MINUTE SLIDE 15 SECONDS] GROUP BY k;

CREATE SINK since_row_out WITH (path = 'out/since_row.csv');
CREATE QUERY since_row AS INSERT INTO since_row_out
SELECT window_start, window_end, k, COUNT(*) AS n, SUM(v) AS total FROM s [LANDMARK RESET 12 ROWS SLIDE 4 ROWS] GROUP BY k;

CREATE SINK by_rows_out WITH (path = 'out/by_rows.csv');
CREATE QUERY by_rows AS INSERT INTO by_rows_out
SELECT window_start, window_end, k, COUNT(*) AS n, SUM(v) AS total FROM s [PARTITION BY k ROWS 4 SLIDE 3] GROUP BY k;

CREATE SINK visits_out WITH (path = 'out/visits.csv');
CREATE QUERY visits AS INSERT INTO visits_out
SELECT window_start, window_end, k, COUNT(*) AS n, SUM(v) AS total FROM s [PARTITION BY k SESSION 8 SECONDS] GROUP BY k;

CREATE SINK ended_out WITH (path = 'out/ended.csv');
CREATE QUERY ended AS INSERT INTO ended_out
SELECT window_start, window_end, k, COUNT(*) AS n, SUM(v) AS total FROM s [PARTITION BY k UNTIL v = 0] GROUP BY k;

CREATE SINK recent_out WITH (path = 'out/recent.csv');
CREATE QUERY recent AS INSERT INTO recent_out
SELECT DSTREAM k, seq FROM s [RANGE 12 SECONDS];

CREATE SINK instant_out WITH (path = 'out/instant.csv');
CREATE QUERY instant AS INSERT INTO instant_out
SELECT RSTREAM k, seq FROM s [NOW];

CREATE SINK last_rows_out WITH (path = 'out/last_rows.csv');
CREATE QUERY last_rows AS INSERT INTO last_rows_out
SELECT DSTREAM k, seq FROM s [PARTITION BY k ROWS 3];

CREATE SINK near_out WITH (path = 'out/near.csv');
CREATE QUERY near AS INSERT INTO near_out
SELECT DSTREAM k, seq FROM s [RANGE 2 ON seq];

CREATE SINK newest_out WITH (path = 'out/newest.csv');
CREATE QUERY newest AS INSERT INTO newest_out
SELECT RSTREAM k, seq FROM s [LATEST BY k WHERE v > 0];

CREATE SINK window_rows_out WITH (path = 'out/window_rows.jsonl');
CREATE QUERY window_rows AS INSERT INTO window_rows_out
SELECT window_end, k, seq FROM s [RANGE 20 SECONDS SLIDE 10 SECONDS];

CREATE SINK step_changes_out WITH (path = 'out/step_changes.json');
CREATE QUERY step_changes AS INSERT INTO step_changes_out
SELECT ISTREAM k, MAX(v) AS most FROM s [TUMBLE 15 SECONDS] GROUP BY k;

CREATE SINK revised_out WITH (path = 'out/revised.csv');
CREATE QUERY revised AS INSERT INTO revised_out
SELECT window_end, SUM(v) AS total FROM s [TUMBLE 20 SECONDS] EMIT CHANGES;

CREATE SINK nested_out WITH (path = 'out/nested.csv');
CREATE QUERY nested AS INSERT INTO nested_out
SELECT window_end, MAX(n) AS most FROM (SELECT COUNT(*) AS n FROM s [TUMBLE 10 SECONDS]) [TUMBLE 1 MINUTE];

CREATE SINK stepped_join_out WITH (path = 'out/stepped_join.csv');
CREATE QUERY stepped_join AS INSERT INTO stepped_join_out
SELECT a.seq AS one, b.seq AS other FROM s [TUMBLE 15 SECONDS] AS a FULL JOIN s [TUMBLE 15 SECONDS] AS b ON a.v = b.v + 3;

CREATE SINK moving_join_out WITH (path = 'out/moving_join.csv');
CREATE QUERY moving_join AS INSERT INTO moving_join_out
SELECT a.k, a.seq AS one, b.seq AS other FROM s [RANGE 8 SECONDS] AS a LEFT JOIN s [ROWS 4] AS b ON a.v = b.v + 1;

CREATE SINK endless_join_out WITH (path = 'out/endless_join.csv');
CREATE QUERY endless_join AS INSERT INTO endless_join_out
SELECT a.seq AS one, b.seq AS other FROM s AS a JOIN s AS b ON a.k = b.k AND a.seq + 15 = b.seq;

CREATE SINK table_join_out WITH (path = 'out/table_join.csv');
CREATE QUERY table_join AS INSERT INTO table_join_out
SELECT window_end, depot, COUNT(v) AS n FROM s [TUMBLE 30 SECONDS] RIGHT JOIN depots USING (k) GROUP BY depot;

CREATE SINK ranked_out WITH (path = 'out/ranked.csv');
CREATE QUERY ranked AS INSERT INTO ranked_out
SELECT window_end, k, v, RANK() OVER (PARTITION BY k ORDER BY v) AS place FROM s [TUMBLE 30 SECONDS];

CREATE SINK moving_top_out WITH (path = 'out/moving_top.csv');
CREATE QUERY moving_top AS INSERT INTO moving_top_out
SELECT k, x FROM s [RANGE 20 SECONDS] ORDER BY x DESC LIMIT 2;

CREATE SINK earlier_out WITH (path = 'out/earlier.csv');
CREATE QUERY earlier AS INSERT INTO earlier_out
SELECT ts, k, LAG(v, 2) OVER (PARTITION BY k) AS before FROM s;

CREATE SINK unseen_out WITH (path = 'out/unseen.csv');
CREATE QUERY unseen AS INSERT INTO unseen_out
SELECT DISTINCT k, v FROM s;

CREATE SINK merged_out WITH (path = 'out/merged.csv');
CREATE QUERY merged AS INSERT INTO merged_out
SELECT k, v FROM s WHERE v < 2 UNION ALL SELECT k, -v FROM s WHERE v > 3;

CREATE SINK common_out WITH (path = 'out/common.csv');
CREATE QUERY common AS INSERT INTO common_out
SELECT v FROM s [TUMBLE 30 SECONDS] WHERE k = 'a' INTERSECT SELECT v FROM s [TUMBLE 30 SECONDS] WHERE k = 'b';

CREATE SINK apart_out WITH (path = 'out/apart.csv');
CREATE QUERY apart AS INSERT INTO apart_out
SELECT v FROM s [RANGE 30 SECONDS] WHERE k = 'a' EXCEPT SELECT v FROM s [RANGE 30 SECONDS] WHERE k = 'b';

CREATE SINK constant_out WITH (path = 'out/constant.csv');
CREATE QUERY constant AS INSERT INTO constant_out
SELECT seq, c FROM s CROSS JOIN (SELECT 7 AS c) AS seven WHERE k = 'c';

CREATE SINK losses_out WITH (path = 'out/losses.csv');
CREATE QUERY losses AS INSERT INTO losses_out
SELECT reason, position FROM DROPPED(s);

CREATE SINK paused_out WITH (path = 'out/paused.csv');
CREATE QUERY paused AS INSERT INTO paused_out
SELECT window_end, SUM(v) AS total FROM s [TUMBLE 30 SECONDS];

SET shards = 2;

CREATE SINK sharded_out WITH (path = 'out/sharded.csv');
CREATE QUERY sharded AS INSERT INTO sharded_out
SELECT window_end, k, SUM(x) AS total FROM s [TUMBLE 30 SECONDS] GROUP BY k;

SET optimiser = off;

CREATE SINK unsliced_out WITH (path = 'out/unsliced.csv');
CREATE QUERY unsliced AS INSERT INTO unsliced_out
SELECT window_end, k, SUM(x) AS total FROM s [RANGE 30 SECONDS SLIDE 10 SECONDS] GROUP BY k;
