package weir.cql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import weir.api.problem.Place;
import weir.api.problem.Problem;
import weir.api.problem.ScriptException;
import weir.support.script.SecretOptionValueFinder;

class MutatedSyntaxTest {
    private static final List<String> STATEMENTS = List.of(
            "SET time_zone = 'Asia/Tokyo' ;",
            "CREATE STREAM s ( t TIMESTAMP FROM ( 'd' , 'h' ) FORMAT 'x' , k AS UPPER ( j ) , v DECIMAL ( 9 , 2 ) METADATA )\n ORDER BY t SLACK 5 s WITH ( a = - 1 , b . c = on )",
            "CREATE OR REPLACE HIERARCHY ON s ( a , b ) FROM r ; DROP VIEW IF EXISTS v",
            "INSERT INTO k SELECT ISTREAM DISTINCT s . * , SUM ( v ) FILTER ( WHERE v NOT IN ( 1 , 2.5 ) ) AS n\n FROM s [ PARTITION BY k RANGE 1 DAY SLIDE 2 h OFFSET - 1 m CLOSED RIGHT ] GROUP BY k INCLUDE EMPTY EMIT CHANGES",
            "WITH w AS ( SELECT 1 ) SELECT * FROM f ( ( SELECT 2 ) , by => ( a , b ) ) x LEFT JOIN w [ LATEST BY k WHERE p ] USING ( k )\n UNION ALL SELECT 3 ORDER BY 1 DESC NULLS LAST LIMIT 2 OFFSET 1",
            "SELECT CASE a WHEN 1 THEN TRIM ( BOTH 'x' FROM \"b\" ) ELSE SUBSTRING ( c FROM 1 FOR 2 ) END , LAG ( v ) OVER ( PARTITION BY k )",
            "SELECT EXTRACT ( DAY FROM DATE '2024-01-01' + INTERVAL '1' MONTH ) BETWEEN 1 AND - v :: INT , FLOOR ( t TO HOUR )\n FROM s [ LANDMARK RESET 4 ROWS SLIDE 2 ROWS ] , s [ RANGE 5 ON v ] WHERE k LIKE 'a' || k IS NOT TRUE");
    private static final List<String> WORDS = Stream.concat(
                    STATEMENTS.stream().flatMap(statement -> Stream.of(statement.split(" "))),
                    Stream.of(
                            "'",
                            "\"",
                            "\"\"",
                            "''",
                            "/*",
                            "--",
                            "\r",
                            "\0",
                            "🚲",
                            "\uD83D",
                            "1e999",
                            "99999999999999999999"))
            .distinct()
            .toList();

    @Test
    void theStatementsThatAreMutatedParse() {
        assertThat(SyntaxTreePrinter.parse(String.join(";", STATEMENTS))).hasSize(STATEMENTS.size() + 1);
    }

    @Test
    void aMutatedScriptParsesOrIsRefusedAtTheStartOfAWord() {
        var random = new Random(1);
        int mutants = 1_000;
        int refused = 0;
        for (int i = 0; i < mutants; i++) {
            String script = mutated(STATEMENTS.get(i % STATEMENTS.size()), random);
            try {
                SyntaxTreePrinter.parse(script);
            } catch (ScriptException refusal) {
                refused++;
                refusal.problems().forEach(problem -> assertPlaced(problem, script));
            } catch (RuntimeException crash) {
                throw new AssertionError(script, crash);
            }
        }
        assertThat(refused).isBetween(mutants / 2, mutants - 20);
    }

    private static String mutated(String statement, Random random) {
        var words = new ArrayList<>(List.of(statement.split(" ")));
        for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
            int at = random.nextInt(words.size());
            String other = WORDS.get(random.nextInt(WORDS.size()));
            switch (random.nextInt(6)) {
                case 0 -> words.remove(at);
                case 1 -> words.add(at, other);
                case 2 -> words.set(at, other);
                case 3 -> words.set(at, words.get(at) + other);
                case 4 -> Collections.swap(words, at, random.nextInt(words.size()));
                default ->
                    words.subList(Math.max(2, at), Math.max(2, words.size())).clear();
            }
        }
        return String.join(" ", words);
    }

    private static void assertPlaced(Problem problem, String script) {
        Place place = problem.place();
        String line = script.split("\r\n|\r|\n", -1)[place.line() - 1];
        int[] points = line.codePoints().toArray();
        assertThat(place.lineText())
                .as(script)
                .isEqualTo(new SecretOptionValueFinder(script).starred().split("\r\n|\r|\n", -1)[place.line() - 1]);
        assertThat(place.column()).as(script).isBetween(1, points.length + 1);
        if (!problem.message().contains("the end of the text")) {
            assertThat(points[place.column() - 1]).as(problem.toString()).isNotEqualTo(' ');
        }
    }
}
