package weir.flow;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** CQL's parser is the oracle: a graph must give the very trees of the selects beside it. */
class FlowScriptGraphTest {
    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '`', textBlock = """
            q = filter(s, a > 1)                                → SELECT * FROM s WHERE a > 1
            f = filter(s, a); g = FILTER(F, b); q = map(g, c)   → SELECT c FROM s WHERE a AND b
            q = map(s, *, a + 1 AS "b c", d)                    → SELECT *, a + 1 AS "b c", d FROM s
            m = map(s, a + 1 AS b); q = filter(m, b > 2)        → SELECT * FROM (SELECT a + 1 AS b FROM s) WHERE b > 2
            q = aggregate(s, SUM(a) AS n, by => (k, j))         → SELECT k, j, SUM(a) AS n FROM s GROUP BY k, j
            q = aggregate(s, SUM(a), k, by => k, having => p, include_empty => true) → SELECT SUM(a), k FROM s GROUP BY k HAVING p INCLUDE EMPTY
            q = distinct(s)                                     → SELECT DISTINCT * FROM s
            q = top(s, 3, a DESC, b NULLS FIRST, offset => 1)   → SELECT * FROM s ORDER BY a DESC, b NULLS FIRST LIMIT 3 OFFSET 1
            o = sort(s, a); q = top(o, 3)                       → SELECT * FROM s ORDER BY a LIMIT 3
            q = union(a, b, c, all => true)                     → SELECT * FROM a UNION ALL SELECT * FROM b UNION ALL SELECT * FROM c
            q = except(a, b)                                    → SELECT * FROM a EXCEPT SELECT * FROM b
            q = join(s AS x, t, on => x.k = t.k, type => left)  → SELECT * FROM s AS x LEFT JOIN t ON x.k = t.k
            f = filter(s, p); q = join(f, t, using => (k, j))   → SELECT * FROM (SELECT * FROM s WHERE p) AS f JOIN t USING (k, j)
            """)
    void eachRelationalBoxIsAClause(String boxes, String select) {
        assertSame(boxes, "CREATE QUERY q AS " + select);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '`', textBlock = """
            q = smooth(s, over => 5)                            → SELECT * FROM smooth(s, over => 5)
            q = decay(s, 5 MINUTES, partition_by => (k, j))     → SELECT * FROM decay(s, 5 MINUTES, partition_by => (k, j))
            f = filter(t, p); q = match(s, f)                   → SELECT * FROM match(s, (SELECT * FROM t WHERE p))
            q = stats()                                         → SELECT * FROM stats()
            q = "top"(s, 3)                                     → SELECT * FROM top(s, 3)
            """)
    void anyOtherBoxIsLeftToTheBundles(String boxes, String select) {
        assertSame(boxes, "CREATE QUERY q AS " + select);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '`', textBlock = """
            m = map(w, a + 1 AS b); f = filter(m, b > 2); q = aggregate(f, SUM(b) AS n) → SELECT SUM(a + 1) AS n FROM now(s) WHERE a + 1 > 2
            g = aggregate(w, SUM(a) AS n, by => k); q = filter(g, n > 2)     → SELECT k, SUM(a) AS n FROM now(s) GROUP BY k HAVING SUM(a) > 2
            g = aggregate(w, SUM(a) AS n); q = map(g, window_end, n, QUALITY(ok)) → SELECT window_end, SUM(a) AS n, QUALITY(ok) FROM now(s)
            g = aggregate(w, SUM(a) AS n); q = map(g, window_end)            → SELECT window_end FROM now(s) HAVING count(*) >= 0
            m = map(w, 2 AS two); q = aggregate(m, COUNT(*), by => two)      → SELECT 2 AS two, COUNT(*) FROM now(s) GROUP BY CAST(2 AS INT)
            t = top(w, 1, a); q = dstream(t)                                 → SELECT DSTREAM * FROM now(s) ORDER BY a LIMIT 1
            f = filter(w, a > 1); q = join(f, t, on => p)                    → SELECT * FROM now(s) AS f JOIN t ON p WHERE f.a > 1
            f = filter(w, a > 1); q = join(t, f, on => p, type => left)      → SELECT * FROM t LEFT JOIN now(s) AS f ON p AND f.a > 1
            m = map(w, LAG(a) OVER () AS b); q = filter(m, b)                → SELECT * FROM (SELECT LAG(a) OVER () AS b FROM now(s)) WHERE b
            """)
    void theBoxesAfterAWindowWorkWithinIt(String boxes, String select) {
        assertSame("w = now(s); " + boxes, "CREATE QUERY q AS " + select);
    }

    @Test
    void declarationsViewsAndOutputsKeepTheirOrder() {
        assertSame("""
                CREATE STREAM s (a INT) WITH (path = 'x = f(y);'); -- z = f(s);
                f = filter(s, a > 1);
                v = view(f);
                CREATE QUALITY ON v WITH (ontology = 'v.ttl');
                kept = output(v, to => k, emit => when_complete);
                shown = map(f, a)
                """, """
                CREATE STREAM s (a INT) WITH (path = 'x = f(y);');
                CREATE VIEW v AS SELECT * FROM s WHERE a > 1;
                CREATE QUALITY ON v WITH (ontology = 'v.ttl');
                CREATE QUERY kept AS INSERT INTO k SELECT * FROM v EMIT WHEN COMPLETE;
                CREATE QUERY shown AS SELECT a FROM s WHERE a > 1
                """);
    }

    private static void assertSame(String flow, String cql) {
        assertThat(FlowAndCqlSyntaxTrees.printed(FlowAndCqlSyntaxTrees.flow(flow)))
                .isEqualTo(FlowAndCqlSyntaxTrees.printed(FlowAndCqlSyntaxTrees.cql(cql)));
    }
}
