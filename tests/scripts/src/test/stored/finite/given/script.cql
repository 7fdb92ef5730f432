-- Finite inputs, one that is sorted and one with a slack.
SET batch_size = 8;
SET spool_memory = '8 KB';
CREATE STREAM sorted (ts TIMESTAMP, k STRING, v BIGINT, x DOUBLE, seq BIGINT) ORDER BY ts WITH (path = 'in/readings.jsonl');
CREATE STREAM slack (ts TIMESTAMP, k STRING, v BIGINT, x DOUBLE, seq BIGINT) ORDER BY ts SLACK 3 SECONDS
  WITH (path = 'in/part-*.csv', unique = 'k, seq');
CREATE TABLE fleet (line STRING, k STRING) WITH (path = 'fleet.csv');
CREATE HIERARCHY ON sorted (line, k) FROM fleet;
CREATE COMPLETENESS ON sorted WITH (sequence = 'seq');

CREATE SINK sorted_windows_out WITH (path = 'out/sorted_windows.csv');
CREATE QUERY sorted_windows AS INSERT INTO sorted_windows_out
SELECT window_end, COUNT(*) AS n, SUM(x) AS total FROM sorted [TUMBLE 10 MINUTES];

CREATE SINK sorted_whole_out WITH (path = 'out/sorted_whole.csv');
CREATE QUERY sorted_whole AS INSERT INTO sorted_whole_out
SELECT k, COUNT(*) AS n, MEDIAN(x) AS middle FROM sorted GROUP BY k;

CREATE SINK slack_windows_out WITH (path = 'out/slack_windows.json');
CREATE QUERY slack_windows AS INSERT INTO slack_windows_out
SELECT window_end, COUNT(*) AS n, SUM(x) AS total FROM slack [TUMBLE 10 MINUTES];

CREATE SINK slack_whole_out WITH (path = 'out/slack_whole.csv');
CREATE QUERY slack_whole AS INSERT INTO slack_whole_out
SELECT k, COUNT(*) AS n, MEDIAN(x) AS middle FROM slack GROUP BY k;

CREATE SINK ordered_out WITH (path = 'out/ordered.csv');
CREATE QUERY ordered AS INSERT INTO ordered_out
SELECT k, seq FROM slack ORDER BY x, seq, k LIMIT 20;

CREATE SINK labelled_out WITH (path = 'out/labelled.csv');
CREATE QUERY labelled AS INSERT INTO labelled_out
SELECT window_end, line, COUNT(*) AS n, COVERAGE() AS coverage FROM sorted [TUMBLE 30 MINUTES] GROUP BY line;

CREATE SINK losses_out WITH (path = 'out/losses.csv');
CREATE QUERY losses AS INSERT INTO losses_out
SELECT reason, COUNT(*) AS n FROM DROPPED(slack) GROUP BY reason;
