package weir.scripts.random;

import static weir.scripts.random.HistoryQueryGenerator.filling;

/** Queries on relations whose rows also leave, and on outer joins whose rows wait for a bound. */
final class RelationQueryGenerator {
    private RelationQueryGenerator() {}

    static LabelledQuery ofSubqueries(SeededChoices dice) {
        String inner = dice.of(
                        "SELECT k, g, v FROM @",
                        "SELECT k, g, v FROM @ WHERE v > 1",
                        "SELECT k, g, SUM(v) AS v FROM @ GROUP BY k, g",
                        "SELECT DISTINCT k, g, v FROM @",
                        "SELECT k, g, v FROM @ ORDER BY v, k LIMIT 2",
                        "SELECT 'x' AS k, 'p' AS g, COUNT(*) AS v FROM @")
                .replace(
                        "@",
                        RandomSource.random(dice, 1).sql() + " "
                                + RandomWindow.continuous(dice).sql() + " AS s");
        boolean viewed = dice.oneIn(3);
        String outer = dice.of(
                        "SELECT ^ k, v% FROM @ AS l",
                        "SELECT ^ k, v% FROM @ AS l WHERE v < 4",
                        "SELECT ^ g, SUM(v) AS x% FROM @ AS l GROUP BY g",
                        "SELECT ^ k, COUNT(*) AS n% FROM @ AS l GROUP BY k",
                        "SELECT ^ MAX(v) AS x% FROM @ AS l",
                        "SELECT ^ k, v% FROM @ AS l ORDER BY v, k LIMIT 1",
                        "SELECT ^ l.k, t.v% FROM @ AS l & JOIN t ON l.k = t.k",
                        "SELECT ^ l.k, r.v% FROM @ AS l & JOIN b "
                                + RandomWindow.continuous(dice).sql() + " AS r ON l.k = r.k",
                        "SELECT k, COUNT(*) AS n% FROM @ " + RandomWindow.timed(dice).sql() + " AS l GROUP BY k")
                .replace("^", dice.of("", "ISTREAM", "DSTREAM", "RSTREAM"))
                .replace("&", dice.of("INNER", "LEFT", "RIGHT", "FULL"))
                .replace("@", viewed ? "held" : "(" + inner + ")");
        return LabelledQuery.windowed(viewed ? "CREATE VIEW held AS " + inner + ";\n" : "", filling(outer));
    }

    static LabelledQuery ofBoundedJoins(SeededChoices dice) {
        int from = dice.of(-6, -2, 0, 0, 3);
        String joined = "a AS l %s JOIN b AS r ON %s r.ts BETWEEN %s AND %s"
                .formatted(
                        dice.of("LEFT", "LEFT", "RIGHT", "FULL", "INNER"),
                        dice.of("l.k = r.k AND", "l.k = r.k AND", "l.g = r.g AND l.v < r.v AND", ""),
                        moved(from),
                        moved(from + dice.of(0, 2, 7)));
        String pairs = "(SELECT l.k, l.g, l.v, r.k AS other FROM " + joined + ")";
        if (dice.oneIn(6)) {
            return LabelledQuery.ofAllRows(
                    "", filling("SELECT l.k, COUNT(*) AS n, COUNT(r.k) AS m% FROM " + joined + " GROUP BY l.k"));
        }
        return LabelledQuery.windowed(
                "",
                filling(dice.of(
                        "SELECT l.k, l.v, r.k AS other, r.v AS w% FROM " + joined,
                        "SELECT l.k, l.ts% FROM " + joined + " WHERE r.k IS NULL",
                        "SELECT k, COUNT(*) AS n, COUNT(other) AS m% FROM " + pairs + " "
                                + RandomWindow.random(dice).sql() + " AS s GROUP BY k")));
    }

    private static String moved(int millis) {
        return "l.ts " + (millis < 0 ? "- " : "+ ") + Math.abs(millis) + " ms";
    }
}
