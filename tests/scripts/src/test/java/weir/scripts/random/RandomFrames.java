package weir.scripts.random;

import java.util.ArrayList;
import java.util.List;

/** Random calls with OVER on rows with the columns ts, k, g, v and n, of which n is unique. CQL and DuckDB both read them. */
final class RandomFrames {
    private static final List<String> AGGREGATES = List.of(
            "COUNT(*)",
            "COUNT(v)",
            "SUM(v)",
            "AVG(v)",
            "MIN(v)",
            "MAX(k)",
            "MEDIAN(v)",
            "VAR_SAMP(v)",
            "COUNT(DISTINCT v)",
            "SUM(DISTINCT v)",
            "SUM(v) FILTER (WHERE k <> 'y')",
            "MAX(v) FILTER (WHERE v < 4)",
            "MIN(v + n)");

    private RandomFrames() {}

    /** @param byTime whether its order must begin with the time, and its frame have an end, so that it runs along a stream */
    static String call(SeededChoices choices, boolean byTime, String alsoPartitionedBy) {
        var keys = new ArrayList<>(choices.of(
                List.<String>of(), List.of("k"), List.of("k"), List.of("g"), List.of("g", "v"), List.of("k = 'x'")));
        if (!alsoPartitionedBy.isEmpty()) {
            keys.add(alsoPartitionedBy);
        }
        String partition = keys.isEmpty() ? "" : "PARTITION BY " + String.join(", ", keys) + " ";
        String first = byTime ? "ts" : choices.of("ts", "v", "v", "v + n") + direction(choices);
        String partial = "ORDER BY " + first + choices.of("", "", ", k" + direction(choices));
        String total = partial + ", n" + choices.of("", " DESC");
        String aggregate = AGGREGATES.get(choices.from(0, AGGREGATES.size() - 1));
        String value = choices.of("v", "v", "k") + "%s" + choices.of("", " IGNORE NULLS") + ")";
        return switch (choices.from(0, byTime ? 6 : 8)) {
            case 0 -> aggregate + " OVER (" + partition + choices.of(partial, byTime ? partial : "") + ")";
            case 1 -> aggregate + " OVER (" + partition + total + frame(choices, "ROWS", byTime) + ")";
            case 2 -> aggregate + " OVER (" + partition + "ORDER BY " + first + frame(choices, "RANGE", byTime) + ")";
            case 3 -> aggregate + " OVER (" + partition + partial + frame(choices, "GROUPS", byTime) + ")";
            case 4 ->
                choices.of(
                                "FIRST_VALUE(" + value.formatted(""),
                                "LAST_VALUE(" + value.formatted(""),
                                "NTH_VALUE(" + value.formatted(", " + choices.from(1, 3)))
                        + " OVER (" + partition + total
                        + choices.of("", frame(choices, "ROWS", byTime), frame(choices, "GROUPS", byTime)) + ")";
            case 5, 6 ->
                choices.of("LAG(", "LEAD(", "LEAD(")
                        + value.formatted(choices.of(
                                "",
                                ", " + choices.from(1, 3),
                                ", " + choices.from(1, 2) + (value.startsWith("v") ? ", n" : ", 'none'")))
                        + " OVER (" + partition + total + ")";
            case 7 ->
                choices.of("ROW_NUMBER()", "NTILE(" + choices.from(1, 7) + ")") + " OVER (" + partition + total + ")";
            default ->
                choices.of("RANK()", "DENSE_RANK()", "PERCENT_RANK()", "CUME_DIST()") + " OVER (" + partition + partial
                        + ")";
        };
    }

    private static String direction(SeededChoices choices) {
        return choices.of(" NULLS LAST", " NULLS FIRST", " DESC NULLS FIRST", " DESC NULLS LAST");
    }

    /** Its start may lie after its end, as long as that is not by their sides alone. */
    static String frame(SeededChoices choices, String unit, boolean hasEnd) {
        int start = choices.from(0, 3);
        int end = choices.from(Math.max(1, start), hasEnd ? 3 : 4);
        return " " + unit + " BETWEEN " + bound(choices, start) + " AND " + bound(choices, end);
    }

    private static String bound(SeededChoices choices, int side) {
        return switch (side) {
            case 0 -> "UNBOUNDED PRECEDING";
            case 1 -> choices.from(0, 4) + " PRECEDING";
            case 2 -> "CURRENT ROW";
            case 3 -> choices.from(0, 4) + " FOLLOWING";
            default -> "UNBOUNDED FOLLOWING";
        };
    }

    /** What follows GROUP BY, in which each of some keys stands at least once. */
    static String groupingSets(SeededChoices choices, String one, String two, String three) {
        return choices.of(
                        "ROLLUP (%s, %s, %s)",
                        "CUBE (%s, %s, %s)",
                        "%s, ROLLUP (%s, %s)",
                        "ROLLUP ((%s, %s), %s)",
                        "ROLLUP (%s), CUBE (%s, %s)",
                        "GROUPING SETS ((%s), (%s, %s), ())",
                        "GROUPING SETS ((%1$s, %2$s), %3$s, (%2$s, %1$s), ROLLUP (%1$s))")
                .formatted(one, two, three);
    }
}
