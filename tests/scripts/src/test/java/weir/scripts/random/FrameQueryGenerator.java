package weir.scripts.random;

/** Labelled queries with frames or grouping sets. Each % stands for further columns. */
final class FrameQueryGenerator {
    private FrameQueryGenerator() {}

    static RandomLabelledQuery ofFrames(SeededChoices choices) {
        String rows = "(SELECT ts, k, g, v, " + call(choices, "v", "ts", choices.of("", ", v DESC, k, seq"))
                + " AS h FROM a)";
        String timed = RandomWindow.timed(choices).sql();
        String sql = switch (choices.from(0, 5)) {
            case 0, 1 -> null;
            case 2 ->
                "SELECT k, v, " + call(choices, "v", "ts", "") + " AS x% FROM a"
                        + choices.of("", " WHERE v <> 2", " QUALIFY x > 1");
            case 3 ->
                "SELECT k, "
                        + call(
                                choices,
                                "SUM(v)",
                                timed.contains("LANDMARK") ? "window_end" : choices.of("window_start", "window_end"),
                                "")
                        + " AS x% FROM a " + timed + " GROUP BY g, k"
                        + choices.of("", " INCLUDE EMPTY", " HAVING COUNT(*) > 1");
            case 4 ->
                "SELECT k, " + call(choices, "SUM(v)", "SUM(v)", "") + " AS x% FROM a "
                        + RandomWindow.random(choices).sql() + " GROUP BY g, k" + choices.of("", " QUALIFY x > 1");
            default -> "SELECT k, v, " + call(choices, "v", choices.of("ts", "v"), "") + " AS x% FROM a " + timed;
        };
        return sql == null
                ? LookbackQueryGenerator.reading(choices, "", rows, "h", null)
                : RandomLabelledQuery.windowed("", LookbackQueryGenerator.filling(sql));
    }

    /** @param ties more keys of the order */
    private static String call(SeededChoices choices, String value, String key, String ties) {
        String over =
                " OVER (" + choices.of("", "PARTITION BY k", "PARTITION BY k", "PARTITION BY g", "PARTITION BY k = 'x'")
                        + " ORDER BY " + key;
        String aggregate = choices.of("SUM(", "COUNT(", "MAX(") + value + ")";
        String range = RandomFrames.frame(choices, "RANGE", true);
        return switch (choices.from(0, 5)) {
            case 0, 1 ->
                aggregate + over + ties + RandomFrames.frame(choices, choices.of("ROWS", "ROWS", "GROUPS"), true) + ")";
            case 2, 3 -> aggregate + over + (value.equals(key) ? range : range.replaceAll("(\\d) ", "$1 ms ")) + ")";
            default ->
                choices.of("LEAD(", "LEAD(", "LAG(") + value + ", " + choices.from(1, 2) + ")"
                        + choices.of("", "", " IGNORE NULLS") + over + ties + ")";
        };
    }

    static RandomLabelledQuery ofGroupingSets(SeededChoices choices) {
        boolean byRoster = choices.oneIn(2);
        boolean includesEmpty = byRoster && choices.oneIn(2);
        String window = choices.oneIn(6)
                ? ""
                : (includesEmpty || choices.oneIn(2) ? RandomWindow.timed(choices) : RandomWindow.random(choices))
                        .sql();
        String groups = "SELECT g, k, GROUPING(g, k) AS level, SUM(v) AS x@ FROM a " + window + " GROUP BY "
                + RandomFrames.groupingSets(choices, "g", "k", byRoster ? "k = 'x'" : "v")
                + (includesEmpty ? " INCLUDE EMPTY" : "");
        String sql = choices.of(
                groups.replace("@", "%"),
                groups.replace("@", "%") + " HAVING COUNT(*) > 1",
                groups.replace("@", "%") + " ORDER BY x, g, k, level LIMIT 2",
                "SELECT g, x% FROM (" + groups.replace("@", "") + ") AS s WHERE level > 0");
        return window.isEmpty()
                ? RandomLabelledQuery.ofAllRows("", LookbackQueryGenerator.filling(sql))
                : RandomLabelledQuery.windowed("", LookbackQueryGenerator.filling(sql));
    }
}
