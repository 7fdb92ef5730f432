package weir.scripts.random;

import static weir.scripts.random.LookbackQueryGenerator.filling;

/** Queries with subqueries on the fleets a and b and the table t. Each % stands for further columns. */
final class NestedSelectQueryGenerator {
    private NestedSelectQueryGenerator() {}

    static RandomLabelledQuery random(SeededChoices choices) {
        String timed = RandomWindow.timed(choices).sql();
        return switch (choices.from(0, 6)) {
            case 0, 1 -> windowed(withinBounds(choices, timed));
            case 2, 3 -> windowed(select(choices, "a " + timed, choices.of("a ", "b ") + timed));
            case 4 ->
                windowed(
                        choices.oneIn(2)
                                ? select(
                                        choices,
                                        "a " + RandomWindow.continuous(choices).sql(),
                                        choices.of(
                                                "b "
                                                        + RandomWindow.continuous(choices)
                                                                .sql(),
                                                "t"))
                                : "SELECT k, COUNT(*) AS n% FROM (SELECT k FROM a AS l WHERE " + test(choices, "t")
                                        + ") " + timed + " GROUP BY k");
            case 5 ->
                windowed(choices.of(
                        select(choices, "a " + timed, "t"),
                        "SELECT l.k% FROM t AS l WHERE NOT EXISTS (SELECT 1 FROM a " + timed + " AS r WHERE r.k = l.k)",
                        "SELECT *% FROM (SELECT k FROM a @ & ALL SELECT k FROM b @) AS s"
                                .replace("@", timed)
                                .replace("&", choices.of("EXCEPT", "INTERSECT"))));
            default ->
                RandomLabelledQuery.ofAllRows(
                        "",
                        filling("SELECT l.k, COUNT(*) AS n% FROM a AS l WHERE "
                                + test(choices, choices.of("a", "b", "t")) + " GROUP BY l.k"));
        };
    }

    private static RandomLabelledQuery windowed(String sql) {
        return RandomLabelledQuery.windowed("", filling(sql));
    }

    private static String withinBounds(SeededChoices choices, String window) {
        int from = choices.of(-6, -2, 0, 1);
        String match = "%s r.ts BETWEEN l.ts + INTERVAL '%d' MILLISECOND AND l.ts + INTERVAL '%d' MILLISECOND"
                .formatted(
                        choices.of("r.k = l.k AND", "r.k = l.k AND", "r.g = l.g AND r.v > l.v AND", ""),
                        from,
                        from + choices.of(0, 2, 7));
        String rows = choices.of(
                        "a AS l WHERE NOT EXISTS (SELECT 1 FROM ~ AS r WHERE $)",
                        "a AS l WHERE EXISTS (SELECT 1 FROM ~ AS r WHERE $)",
                        "a AS l WHERE l.v = 1 OR l.v NOT IN (SELECT r.v FROM ~ AS r WHERE $)",
                        "a AS l ANTI JOIN ~ AS r ON $",
                        "a AS l SEMI JOIN ~ AS r ON $")
                .replace("~", choices.of("a", "b", "b"))
                .replace("$", match);
        return choices.oneIn(3)
                ? "SELECT k, COUNT(*) AS n% FROM (SELECT l.k FROM " + rows + ") " + window + " GROUP BY k"
                : "SELECT l.k, l.v, l.ts% FROM " + rows;
    }

    private static String select(SeededChoices choices, String outer, String inner) {
        return choices.of(
                "SELECT l.k, l.v% FROM " + outer + " AS l WHERE " + test(choices, inner),
                "SELECT l.k, SUM(l.v) AS x% FROM " + outer + " AS l WHERE " + test(choices, inner) + " GROUP BY l.k",
                "SELECT l.k, " + value(choices, inner, "l.v") + " AS x% FROM " + outer + " AS l",
                "SELECT l.k, " + test(choices, inner) + " AS x% FROM " + outer + " AS l",
                "SELECT l.k, s.v% FROM " + outer + " AS l LEFT JOIN LATERAL (SELECT r.v FROM " + inner + " AS r"
                        + where(choices, "l.v") + " ORDER BY r.v LIMIT 2) AS s ON TRUE",
                "SELECT l.k, COUNT(*) AS n% FROM " + outer + " AS l GROUP BY l.k HAVING COUNT(*) >= "
                        + value(choices, inner, "1"));
    }

    private static String test(SeededChoices choices, String inner) {
        String rows = "(SELECT r.v FROM " + inner + " AS r" + where(choices, "l.v") + ")";
        return choices.of(
                "EXISTS " + rows,
                "NOT EXISTS " + rows,
                "l.v IN " + rows,
                "l.v NOT IN " + rows,
                "l.v >= ALL " + rows,
                "l.v >= " + value(choices, inner, "l.v"));
    }

    private static String value(SeededChoices choices, String inner, String compared) {
        return "(SELECT %s FROM %s AS r%s)"
                .formatted(choices.of("COUNT(*)", "MIN(r.v)"), inner, where(choices, compared));
    }

    private static String where(SeededChoices choices, String compared) {
        return choices.of(
                "",
                " WHERE r.k = l.k",
                " WHERE r.k = l.k",
                " WHERE r.k <> l.k",
                " WHERE r.k = l.k AND r.v < " + compared,
                " WHERE r.k = 'x'");
    }
}
