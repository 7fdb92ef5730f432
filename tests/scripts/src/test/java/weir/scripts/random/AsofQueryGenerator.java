package weir.scripts.random;

/** Queries on an ASOF JOIN of the fleets a and b. */
final class AsofQueryGenerator {
    private AsofQueryGenerator() {}

    static RandomLabelledQuery random(SeededChoices choices) {
        String joined = "%s AS l ASOF %s JOIN %s AS r ON %s %s"
                .formatted(
                        choices.of("a", "a", "(SELECT * FROM a WHERE v <> 1)"),
                        choices.of("", "LEFT"),
                        choices.of("b", "b", "a", "(SELECT * FROM b WHERE v <> 2)"),
                        choices.of("l.k = r.k AND", "l.k = r.k AND", "l.g = r.g AND", "l.v = r.v AND", ""),
                        choices.of(
                                "l.ts >= r.ts",
                                "l.ts >= r.ts",
                                "l.ts > r.ts",
                                "l.ts >= r.ts + INTERVAL '4' MILLISECOND"));
        String window = (choices.oneIn(3) ? RandomWindow.random(choices) : RandomWindow.timed(choices)).sql();
        String sql = choices.of(
                "SELECT l.k, l.v, r.v AS w% FROM #",
                "SELECT l.k, r.v% FROM # WHERE r.v > 1",
                "SELECT k, SUM(v) AS x% FROM (SELECT l.k, l.g, l.v * r.v AS v FROM #) @ GROUP BY k",
                "SELECT g, COUNT(*) AS n% FROM (SELECT l.k, l.g, r.v FROM # WHERE r.v IS NULL OR r.k = 'x') @ GROUP BY g",
                "SELECT k, MAX(v) AS x% FROM (SELECT r.k, r.g, l.v FROM #) @ GROUP BY k");
        return RandomLabelledQuery.windowed(
                "", LookbackQueryGenerator.filling(sql.replace("#", joined).replace("@", window)));
    }
}
