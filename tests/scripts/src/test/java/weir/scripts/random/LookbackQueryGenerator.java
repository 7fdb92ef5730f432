package weir.scripts.random;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import weir.scripts.StockWorkbench;

/** Queries that read a value with a history, in any place that takes an expression. Each % stands for further columns. */
final class LookbackQueryGenerator {
    private static final String ONTOLOGY = """
            @prefix dq: <urn:weir:dq#> .
            @prefix : <urn:x#> .
            :steady a dq:Step ; dq:column "v" ; dq:per "k" ; dq:max 1 .
            :varied a dq:Variation ; dq:column "v" ; dq:per "g" ; dq:rows 2 .
            :recent a dq:Step ; dq:column "v" ; dq:max 2 ; dq:within "3 ms" .
            :small a dq:Range ; dq:column "v" ; dq:max 3 .
            :mixed a dq:Weighted ; dq:factor [ dq:metric :steady ; dq:weight 1 ], [ dq:metric :small ; dq:weight 1 ] .
            :either a dq:Expression ; dq:expression "QUALITY(steady) = 1 OR v = 0" .
            """;
    private static final String RULES = """
            :ruled a dq:Rules ; dq:default 1 ; dq:rules "[jump: (?t :steady ?s) lessThan(?s, 1) -> (?t :ruled 0)]" .
            """;

    private LookbackQueryGenerator() {}

    static RandomLabelledQuery ofMetrics(SeededChoices choices, Path folder) {
        if (!Files.exists(folder.resolve("metrics.ttl"))) {
            StockWorkbench.write(folder.resolve("metrics.ttl"), ONTOLOGY);
            StockWorkbench.write(folder.resolve("rules.ttl"), ONTOLOGY + RULES);
        }
        String metric = choices.of("steady", "steady", "varied", "recent", "mixed", "either", "ruled");
        String declared = "CREATE QUALITY ON a WITH (ontology = '%s.ttl');\n"
                .formatted(metric.equals("ruled") ? "rules" : "metrics");
        String value = "QUALITY(" + metric + ")";
        if (choices.oneIn(10)) {
            return RandomLabelledQuery.windowed(
                    declared
                            + "CREATE UNCERTAINTY ON a WITH (existence = '0.5 + COALESCE(%s, 0) / 2');\n"
                                    .formatted(value),
                    filling("SELECT k, %s AS x%% FROM a %s GROUP BY k"
                            .formatted(
                                    choices.of("EXPECTED(SUM(v))", "ROUND(PROBABILITY(COUNT(*) > 1), 6)"),
                                    RandomWindow.timed(choices).sql())));
        }
        return choices.oneIn(3)
                ? reading(choices, declared, "a", value, ofGroups(choices, value))
                : reading(choices, declared, "a", value, null);
    }

    static RandomLabelledQuery ofLags(SeededChoices choices) {
        String lag = "LAG(v, %d) OVER (%s)"
                .formatted(
                        choices.from(1, 2), choices.of("", "PARTITION BY k", "PARTITION BY g", "PARTITION BY k = 'x'"));
        return reading(choices, "", "(SELECT ts, k, g, v, " + lag + " AS h FROM a)", "h", null);
    }

    static RandomLabelledQuery ofPlugIns(SeededChoices choices) {
        String rows = choices.of("a", "a", "(SELECT ts, k, g, v FROM a WHERE v <> 2)");
        if (choices.oneIn(8)) {
            String relation =
                    "(SELECT k, g, v FROM a " + RandomWindow.continuous(choices).sql() + ")";
            return RandomLabelledQuery.windowed(
                    "",
                    filling("SELECT k, SUM(earlier) AS x% FROM "
                            + choices.of(Stream.of(RunningSumLineagePlugins.values())
                                            .filter(RunningSumLineagePlugins::takesARelation)
                                            .toArray(RunningSumLineagePlugins[]::new))
                                    .call(relation)
                            + " GROUP BY k"));
        }
        return reading(
                choices, "", choices.of(RunningSumLineagePlugins.values()).call(rows), "earlier", null);
    }

    /** The rest of a select whose groups' own value of a metric is read. */
    private static String ofGroups(SeededChoices choices, String value) {
        return choices.of(
                        "SELECT k, CASE WHEN $ < 1 THEN 'bad' ELSE 'good' END AS x% FROM @ GROUP BY k",
                        "SELECT g, ROUND($, 6) AS x% FROM @ GROUP BY g",
                        "SELECT k, COUNT(*) AS n% FROM @ GROUP BY k HAVING $ > 0.5",
                        "SELECT k, COUNT(*) AS n% FROM @ GROUP BY k ORDER BY $, k LIMIT 1",
                        "SELECT k, x% FROM (SELECT k, $ AS x FROM @ GROUP BY k) AS s",
                        "SELECT * FROM (SELECT k, $ AS x% FROM @ GROUP BY k) AS s",
                        "SELECT DISTINCT $ IS NULL AS x% FROM @ GROUP BY k")
                .replace("$", value);
    }

    /** @param select with @ for the windowed rows, or null for one that reads each row's value */
    static RandomLabelledQuery reading(
            SeededChoices choices, String declared, String rows, String value, String select) {
        if (select == null && choices.oneIn(8)) {
            String window = choices.of(
                    "[LATEST BY k WHERE $ = 1]", "[PARTITION BY k UNTIL $ = 0]", "[LATEST BY g WHERE $ < 1]");
            String sql = choices.of(
                    "SELECT k, v% FROM @", "SELECT DSTREAM k% FROM @", "SELECT k, COUNT(*) AS n% FROM @ GROUP BY k");
            return RandomLabelledQuery.windowed(
                    declared, filling(sql.replace("@", rows + " " + window).replace("$", value)));
        }
        String window = choices.oneIn(8)
                ? ""
                : (choices.oneIn(3) ? RandomWindow.random(choices) : RandomWindow.timed(choices)).sql();
        String sql = select != null
                ? select
                : choices.of(
                        "SELECT k, SUM(v * $) AS x% FROM @ GROUP BY k",
                        "SELECT g, MAX(COALESCE($, -1)) AS x% FROM @ GROUP BY g",
                        "SELECT k, COUNT($) AS n% FROM @ GROUP BY k",
                        "SELECT k, COUNT(*) FILTER (WHERE $ IS NULL) AS n% FROM @ GROUP BY k",
                        "SELECT k, COUNT(*) AS n% FROM @ WHERE $ = 1 GROUP BY k",
                        "SELECT k, $ + 0 AS x, COUNT(*) AS n% FROM @ GROUP BY k, $ + 0",
                        "SELECT k, COUNT(*) AS n% FROM @ GROUP BY k HAVING SUM($) > 1",
                        "SELECT k, COUNT(*) AS n% FROM @ GROUP BY k ORDER BY SUM($), k LIMIT 1",
                        "SELECT s.k, COUNT(*) AS n% FROM @ JOIN t ON t.v > $ GROUP BY s.k",
                        "SELECT k, SUM(x) AS x% FROM (SELECT k, g, v, $ AS x FROM " + rows + " AS r) " + window
                                + " AS s GROUP BY k");
        UnaryOperator<String> text =
                filling(sql.replace("@", rows + " " + window + " AS s").replace("$", value));
        return window.isEmpty()
                ? RandomLabelledQuery.ofAllRows(declared, text)
                : RandomLabelledQuery.windowed(declared, text);
    }

    static UnaryOperator<String> filling(String sql) {
        return more -> sql.replace("%", more);
    }
}
