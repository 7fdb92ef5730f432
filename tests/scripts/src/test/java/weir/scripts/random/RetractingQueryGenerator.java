package weir.scripts.random;

import static weir.scripts.random.LookbackQueryGenerator.filling;

/** Queries on relations whose rows also leave, and on outer joins whose rows wait for a bound. */
final class RetractingQueryGenerator {
    private RetractingQueryGenerator() {}

    static RandomLabelledQuery ofSubqueries(SeededChoices choices) {
        String inner = choices.of(
                        "SELECT k, g, v FROM @",
                        "SELECT k, g, v FROM @ WHERE v > 1",
                        "SELECT k, g, SUM(v) AS v FROM @ GROUP BY k, g",
                        "SELECT DISTINCT k, g, v FROM @",
                        "SELECT k, g, v FROM @ ORDER BY v, k LIMIT 2",
                        "SELECT 'x' AS k, 'p' AS g, COUNT(*) AS v FROM @")
                .replace(
                        "@",
                        RandomQuerySource.random(choices, 1).sql() + " "
                                + RandomWindow.continuous(choices).sql() + " AS s");
        boolean viewed = choices.oneIn(3);
        String outer = choices.of(
                        "SELECT ^ k, v% FROM @ AS l",
                        "SELECT ^ k, v% FROM @ AS l WHERE v < 4",
                        "SELECT ^ g, SUM(v) AS x% FROM @ AS l GROUP BY g",
                        "SELECT ^ k, COUNT(*) AS n% FROM @ AS l GROUP BY k",
                        "SELECT ^ MAX(v) AS x% FROM @ AS l",
                        "SELECT ^ k, v% FROM @ AS l ORDER BY v, k LIMIT 1",
                        "SELECT ^ l.k, t.v% FROM @ AS l & JOIN t ON l.k = t.k",
                        "SELECT ^ l.k, r.v% FROM @ AS l & JOIN b "
                                + RandomWindow.continuous(choices).sql() + " AS r ON l.k = r.k",
                        "SELECT k, COUNT(*) AS n% FROM @ "
                                + RandomWindow.timed(choices).sql() + " AS l GROUP BY k")
                .replace("^", choices.of("", "ISTREAM", "DSTREAM", "RSTREAM"))
                .replace("&", choices.of("INNER", "LEFT", "RIGHT", "FULL"))
                .replace("@", viewed ? "held" : "(" + inner + ")");
        return RandomLabelledQuery.windowed(viewed ? "CREATE VIEW held AS " + inner + ";\n" : "", filling(outer));
    }

    static RandomLabelledQuery ofBoundedJoins(SeededChoices choices) {
        int from = choices.of(-6, -2, 0, 0, 3);
        String joined = "a AS l %s JOIN b AS r ON %s r.ts BETWEEN %s AND %s"
                .formatted(
                        choices.of("LEFT", "LEFT", "RIGHT", "FULL", "INNER"),
                        choices.of("l.k = r.k AND", "l.k = r.k AND", "l.g = r.g AND l.v < r.v AND", ""),
                        moved(from),
                        moved(from + choices.of(0, 2, 7)));
        String pairs = "(SELECT l.k, l.g, l.v, r.k AS other FROM " + joined + ")";
        if (choices.oneIn(6)) {
            return RandomLabelledQuery.ofAllRows(
                    "", filling("SELECT l.k, COUNT(*) AS n, COUNT(r.k) AS m% FROM " + joined + " GROUP BY l.k"));
        }
        return RandomLabelledQuery.windowed(
                "",
                filling(choices.of(
                        "SELECT l.k, l.v, r.k AS other, r.v AS w% FROM " + joined,
                        "SELECT l.k, l.ts% FROM " + joined + " WHERE r.k IS NULL",
                        "SELECT k, COUNT(*) AS n, COUNT(other) AS m% FROM " + pairs + " "
                                + RandomWindow.random(choices).sql() + " AS s GROUP BY k")));
    }

    private static String moved(int millis) {
        return "l.ts " + (millis < 0 ? "- " : "+ ") + Math.abs(millis) + " ms";
    }
}
