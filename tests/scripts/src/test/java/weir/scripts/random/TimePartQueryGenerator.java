package weir.scripts.random;

import static weir.scripts.random.LookbackQueryGenerator.filling;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import weir.api.time.Span;

/** Queries with no window that group or test rows by parts of their time. A fleet's millisecond is made an hour for them. */
final class TimePartQueryGenerator {
    private static final String TIME = "TO_TIMESTAMP(CAST(ts AS BIGINT) * 3600)";
    private static final int DAY = 24;

    private TimePartQueryGenerator() {}

    static RandomLabelledQuery random(SeededChoices choices) {
        String day = choices.of(
                        "DATE(#)",
                        "CAST(# AS DATE)",
                        "DATE_TRUNC('day', #)",
                        "FLOOR(# TO DAY)",
                        "TO_CHAR(#, 'YYYY-MM-DD')",
                        "DATE_FORMAT(#, 'dd/MM/yy')",
                        "SUBSTRING(CAST(# AS STRING), 1, 10)",
                        "YEAR(#) * 1000 + EXTRACT(DOY FROM #)",
                        "DATE_BIN('24 hours', #, '1970-01-01')",
                        "EXTRACT(DAY FROM # - TIMESTAMP '1969-12-01')",
                        "FLOOR(EXTRACT(EPOCH FROM # - TIMESTAMP '1970-01-01') / 86400)",
                        "FLOOR(CAST(ts AS BIGINT) * 0.125 / 3)",
                        "FLOOR(CAST(ts AS BIGINT) / 24.0)")
                .replace("#", TIME);
        String date = "'1970-01-0" + choices.from(1, 3) + "'";
        String onDays = choices.of(
                        "DATE(#) = ~",
                        "DATE(#) IN (~, '1970-01-02')",
                        "CAST(# AS DATE) BETWEEN '1970-01-01' AND ~",
                        "TO_CHAR(#, 'YYYY-MM-DD') = ~",
                        "(DATE(#) = ~ OR DATE(#) = '1970-01-01')",
                        "DATE(#) = ~ AND HOUR(#) >= 12",
                        "DATE(# - 6 HOURS) = ~")
                .replace("#", TIME)
                .replace("~", date);
        String rows = choices.of(
                "a",
                "a",
                "(SELECT ts, k, g, v FROM a WHERE k <> 'x')",
                "(SELECT ts, k, g, LAG(v) OVER (PARTITION BY k) AS v FROM a)");
        String daily = "(SELECT k, $ AS d, SUM(v) AS v FROM @ GROUP BY k, $) AS d";
        boolean ofOwnPeriod = !choices.oneIn(4);
        String sql = ofOwnPeriod
                ? choices.of(
                        "SELECT $ AS d, SUM(v) AS x% FROM @ GROUP BY $",
                        "SELECT k, SUM(v) AS x% FROM @ GROUP BY k, $",
                        "SELECT k, $ AS d, HOUR(#) < 12 AS am, SUM(v) AS x% FROM @ GROUP BY k, $, HOUR(#) < 12",
                        "SELECT k, $ AS d, SUM(v) AS x% FROM @ WHERE MOD(HOUR(#), 8) < 5 GROUP BY k, $",
                        "SELECT k, d, SUM(v) AS x% FROM (SELECT k, v, $ AS d FROM @) AS s GROUP BY k, d",
                        "SELECT d, MAX(v) AS x% FROM " + daily + " GROUP BY d",
                        "SELECT k, SUM(v) AS x% FROM @ WHERE ? GROUP BY k",
                        "SELECT COUNT(*) AS n% FROM @ WHERE ?",
                        "SELECT k, SUM(v) FILTER (WHERE ?) AS x% FROM a GROUP BY k",
                        "SELECT k, $ AS d, SUM(v) AS x% FROM (SELECT k, window_start AS ts, SUM(v) AS v"
                                + " FROM (SELECT k, v FROM @) [TUMBLE 4 ms] AS w GROUP BY k) AS s GROUP BY k, $")
                : choices.of(
                        "SELECT k, MAX(v) AS x% FROM " + daily + " GROUP BY k",
                        "SELECT $ AS d, SUM(v) AS x% FROM @ GROUP BY $ ORDER BY x, d LIMIT 1",
                        "SELECT k, d, v - LAG(v) OVER (PARTITION BY k ORDER BY d) AS x% FROM " + daily);
        UnaryOperator<String> text = filling(sql.replace("@", rows + " AS r")
                .replace("$", day)
                .replace("#", TIME)
                .replace("?", onDays));
        return new RandomLabelledQuery(
                "", text, ofOwnPeriod ? span -> GeneratedFleet.ALL_TIME : TimePartQueryGenerator::wholeDays, false);
    }

    /** One whose periods are the rows of a table. Its labels speak of all time. */
    static RandomLabelledQuery ofShifts(SeededChoices choices, Path folder) {
        var table = new StringBuilder("shift,lo,hi\n");
        for (int row = 0; row < 6; row++) {
            int from = choices.from(-15, 70);
            table.append("s" + choices.from(0, 5) + "," + from + "," + (from + choices.from(1, 15)) + "\n");
        }
        try {
            Files.writeString(folder.resolve("shifts.csv"), table);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        String within = choices.of(
                        "# >= lo AND # < hi",
                        "# BETWEEN lo AND hi",
                        "lo < # AND # - lo <= 7",
                        "NOT (# < lo OR # > hi)",
                        "FLOOR(# / 10.0) = FLOOR(lo / 10.0)",
                        "# IN (lo, hi)",
                        "(# >= lo AND # < hi AND v > 2 OR # = hi)")
                .replace("#", "CAST(ts AS BIGINT)");
        String rows = choices.of("a", "a", "(SELECT ts, k, LAG(v) OVER (PARTITION BY k) AS v FROM a)");
        String pairs = "(SELECT shift, k, SUM(v) AS v FROM @ JOIN shifts ON ? GROUP BY shift, k) AS p";
        String sql = choices.of(
                "SELECT shift, SUM(v) AS x% FROM @ JOIN shifts ON ? GROUP BY shift",
                "SELECT shift, k, SUM(v) AS x% FROM shifts, @ WHERE ? GROUP BY shift, k",
                "SELECT shift, COUNT(k) AS x% FROM shifts LEFT JOIN @ ON ? GROUP BY shift",
                "SELECT shift, k, SUM(v) AS x% FROM @ FULL JOIN shifts ON ? WHERE shift <> 's0' GROUP BY shift, k",
                "SELECT k, SUM(v) AS x% FROM @ JOIN shifts ON ? WHERE shift = 's1' GROUP BY k",
                "SELECT shift, k, SUM(v) FILTER (WHERE ?) AS x% FROM @, shifts GROUP BY shift, k",
                "SELECT shift, SUM(v) AS x% FROM @ JOIN shifts ON ? GROUP BY shift ORDER BY x, shift LIMIT 1",
                "SELECT shift, MAX(v) AS x% FROM " + pairs + " GROUP BY shift");
        return new RandomLabelledQuery(
                "CREATE TABLE shifts (shift STRING, lo BIGINT, hi BIGINT) WITH (path = 'shifts.csv');\n",
                filling(sql.replace("@", rows + " AS r").replace("?", within)),
                span -> GeneratedFleet.ALL_TIME,
                false);
    }

    private static Span wholeDays(Span rows) {
        return rows.start() >= rows.end()
                ? rows
                : new Span(Math.floorDiv(rows.start(), DAY) * DAY, (Math.floorDiv(rows.end() - 1, DAY) + 1) * DAY);
    }
}
