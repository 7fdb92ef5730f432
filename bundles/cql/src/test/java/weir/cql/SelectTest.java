package weir.cql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.syntax.Select;

class SelectTest {
    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '`', textBlock = """
            TUMBLE 1 DAY                             → tumble(range:<1 day>)
            TUMBLE 1 DAY OFFSET -6 HOURS CLOSED LEFT → tumble(range:<1 day>, offset:<-6 hours>)
            tumble INTERVAL '1' HOUR closed right    → tumble(range:<1 hour>, closed:'right')
            TUMBLE 5 ROWS                            → rows(count:5, slide:5)
            RANGE 1m SLIDE 10s                       → hop(range:<1 minute>, slide:<10 seconds>)
            RANGE 1m SLIDE 10s CLOSED RIGHT OFFSET 2s → hop(range:<1 minute>, slide:<10 seconds>, offset:<2 seconds>, closed:'right')
            RANGE 100 SLIDE 20                       → hop(range:<100>, slide:<20>)
            RANGE 5 MINUTES                          → range(range:<5 minutes>)
            NOW                                      → now()
            UNBOUNDED                                → unbounded()
            ROWS UNBOUNDED                           → unbounded()
            ROWS 100                                 → rows(count:100)
            ROWS 100 SLIDE 20                        → rows(count:100, slide:20)
            LANDMARK RESET 1 DAY SLIDE 1 HOUR        → landmark(reset:<1 day>, slide:<1 hour>)
            LANDMARK RESET 4 ROWS SLIDE 2 ROWS       → landmark_rows(reset:4, slide:2)
            SESSION 5 MINUTES                        → session(gap:<5 minutes>)
            RANGE 0.5 ON odometer                    → value_range(range:0.5, on:odometer)
            LATEST BY car                            → [car] latest()
            PARTITION BY k LATEST BY car WHERE v > 3 → [k, car] latest(where:>(v, 3))
            UNTIL kind = 'end'                       → until(condition:=(kind, 'end'))
            UNTIL (a OR b)                           → until(condition:or(a, b))
            PARTITION BY a, b ROWS 2                 → [a, b] rows(count:2)
            PARTITION BY a decay(5s, on => (x, y))   → [a] decay(<5 seconds>, on:Tuple{[x, y]})
            tumble(1 HOUR)                           → tumble(<1 hour>)
            """)
    void eachFormOfWindowInvokesAStockWindow(String window, String tree) {
        assertThat(SyntaxTreePrinter.ofFrom("s [" + window + "]")).isEqualTo("Windowed{s " + tree + "}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '`', textBlock = """
            s [NOW] AS a                         → Aliased{Windowed{s now()} a}
            s a [NOW]                            → Windowed{Aliased{s a} now()}
            a, b JOIN c ON p                     → Joined{a INNER Joined{b INNER c p}}
            a LEFT OUTER JOIN b USING (k, j)     → Joined{a LEFT b [k, j]}
            a RIGHT JOIN b ON p FULL JOIN c ON q → Joined{Joined{a RIGHT b p} FULL c q}
            a CROSS JOIN (b INNER JOIN c ON p)   → Joined{a INNER Joined{b INNER c p}}
            (SELECT x FROM s) t                  → Aliased{Subquery{Block{[x] s}} t}
            DROPPED(s) [NOW]                     → Windowed{Applied{DROPPED(s)} now()}
            GAPS(s, longer_than => '5 minutes')  → Applied{GAPS(s, longer_than:'5 minutes')}
            smooth((SELECT x FROM s), over => 5) → Applied{smooth(Relation{Block{[x] s}}, over:5)}
            STATS()                              → Applied{STATS()}
            """)
    void fromTakesJoinsSubqueriesAndOperators(String from, String tree) {
        assertThat(SyntaxTreePrinter.ofFrom(from)).isEqualTo(tree);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '`', textBlock = """
            SELECT a b, c AS from, s.*, * FROM s          → Block{[a as b, c as from, s.*, *] s}
            SELECT Istream Count (*) FROM s               → Block{ISTREAM [Count(*)] s}
            SELECT DSTREAM(DISTINCT a, b) FROM s          → Block{DSTREAM distinct [a, b] s}
            SELECT RSTREAM (a + b) * 2 FROM s             → Block{RSTREAM [*(+(a, b), 2)] s}
            SELECT a FROM s WHERE p GROUP BY a HAVING q   → Block{[a] s p [a] q}
            SELECT a FROM s GROUP BY a INCLUDE EMPTY      → Block{[a] s [a] includeEmpty}
            SELECT a FROM s INCLUDE EMPTY HAVING q        → Block{[a] s includeEmpty q}
            SELECT 1 UNION ALL SELECT 2 INTERSECT SELECT 3 → Combined{Block{[1]} UNION all Combined{Block{[2]} INTERSECT Block{[3]}}}
            SELECT 1 EXCEPT SELECT 2 UNION SELECT 3       → Combined{Combined{Block{[1]} EXCEPT Block{[2]}} UNION Block{[3]}}
            SELECT 1 UNION SELECT 2 LIMIT 3 OFFSET 4      → Ordered{Combined{Block{[1]} UNION Block{[2]}} 3 4}
            SELECT a ORDER BY a DESC NULLS LAST           → Ordered{Block{[a]} [Ordering{a descending}] 0}
            SELECT a FETCH FIRST ROW ONLY                 → Ordered{Block{[a]} 1 0}
            SELECT a FROM s EMIT FINAL                    → Emitted{Block{[a] s} FINAL}
            SELECT a FROM s EMIT WHEN COMPLETE            → Emitted{Block{[a] s} WHEN_COMPLETE}
            SELECT a FROM s LIMIT 1 EMIT CHANGES          → Emitted{Ordered{Block{[a] s} 1 0} CHANGES}
            WITH a AS (SELECT 1), b AS (SELECT 2) SELECT 3 → With{a Block{[1]} With{b Block{[2]} Block{[3]}}}
            """)
    void clausesNestAsInSql(String select, String tree) {
        assertThat(SyntaxTreePrinter.ofSelect(select)).isEqualTo(tree);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "time",
                "count",
                "value",
                "line",
                "day",
                "since",
                "until",
                "position",
                "timestamp",
                "date",
                "range",
                "rows",
                "end",
                "left",
                "offset",
                "format",
                "session",
                "interval",
                "first",
                "key",
                "window"
            })
    void everydayWordsServeAsNames(String word) {
        assertThat(SyntaxTreePrinter.ofScript(
                        "CREATE STREAM # (# INT) ORDER BY #; SELECT #, #.# AS # FROM # [PARTITION BY # NOW] WHERE # > 0 GROUP BY # ORDER BY #"
                                .replace("#", word)))
                .isEqualTo(("CreateStream{# [Read{# BIGINT}] # {}}; "
                                + "CreateQuery{{} Ordered{Block{[#, #.# as #] Windowed{# [#] now()} >(#, 0) [#]} [Ordering{#}] 0}}")
                        .replace("#", word));
    }

    @Test
    void aResultColumnKeepsTheTextThatWasTyped() {
        var block = (Select.Block) SyntaxTreePrinter.select("SELECT '🚲', Sum( a )+1 /* total */ FROM s");
        assertThat(block.items()).extracting(Select.Item::text).containsExactly("'🚲'", "Sum( a )+1");
    }
}
