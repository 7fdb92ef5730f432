package weir.scripts.random;

/** Queries with UNNEST, or with an aggregate of their own, on the stream a. */
final class UnnestQueryGenerator {
    /** It spells out its rows in the order in which it sees them. */
    static final String SPELL = """
            CREATE AGGREGATE spell(x BIGINT) STATE (so_far STRING)
              INITIALIZE (x::STRING) ITERATE (so_far || ',' || x) TERMINATE (so_far);
            """;

    private UnnestQueryGenerator() {}

    static RandomLabelledQuery random(SeededChoices choices) {
        String elements = choices.of(
                ", UNNEST(GENERATE_SERIES(1, v)) AS u (x)",
                " LEFT JOIN UNNEST(GENERATE_SERIES(3, v)) AS u (x) ON TRUE",
                " LEFT JOIN UNNEST(ARRAY[1, 4]) AS u (x) ON x < v",
                " CROSS JOIN UNNEST(ARRAY[v, COALESCE(v, 7)]) AS u (x)");
        String window = (choices.oneIn(3) ? RandomWindow.random(choices) : RandomWindow.timed(choices)).sql();
        String sql = choices.of(
                "SELECT k, SUM(x) AS n% FROM a @# GROUP BY k",
                "SELECT g, COUNT(*) AS n% FROM a @# WHERE x IS NULL OR k = 'x' GROUP BY g",
                "SELECT x, COUNT(*) AS n% FROM a @# GROUP BY x",
                "SELECT k, COUNT(*) AS n% FROM (SELECT k, g, v, x FROM a#) @ GROUP BY k",
                "SELECT k, COUNT(*) AS n% FROM (SELECT u.k, g, v FROM a, UNNEST(ARRAY[a.k, 'x']) AS u (k)) @ GROUP BY k",
                "SELECT k, x% FROM (SELECT k, MAX(v) AS v FROM a @ GROUP BY k) AS m#",
                "SELECT k, spell(v) AS n% FROM a @ GROUP BY k");
        return RandomLabelledQuery.windowed(
                SPELL, LookbackQueryGenerator.filling(sql.replace("#", elements).replace("@", window)));
    }
}
