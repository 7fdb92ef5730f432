package weir.cql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.api.plugin.Options;
import weir.api.problem.Place;

class ExpressionTest {
    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '`', textBlock = """
            a + b * c - d                 → -(+(a, *(b, c)), d)
            a / b % c                     → %(/(a, b), c)
            (a + b) * c                   → *(+(a, b), c)
            a || b + 1 = c                → =(||(a, +(b, 1)), c)
            a OR b AND NOT c = d OR e     → or(a, and(b, not(=(c, d))), e)
            NOT a IS NULL                 → not(is_null(a))
            a = b IS NULL                 → is_null(=(a, b))
            a = b IN (c)                  → =(a, in(b, c))
            a <> b LIKE c IS NULL         → is_null(<>(a, like(b, c)))
            a IS DISTINCT FROM b = c      → is_distinct(a, =(b, c))
            a IS NULL = b                 → =(is_null(a), b)
            a<-1                          → <(a, -1)
            -a * - -b                     → *(negate(a), negate(negate(b)))
            a-1                           → -(a, 1)
            a != b                        → <>(a, b)
            -a::INT                       → negate(Cast{a BIGINT})
            a BETWEEN 1 AND 2 AND b       → and(and(>=(a, 1), <=(a, 2)), b)
            a NOT BETWEEN 1 AND 2         → not(and(>=(a, 1), <=(a, 2)))
            a NOT IN (1, b)               → not(in(a, 1, b))
            a NOT LIKE 'x!%' ESCAPE '!'   → not(like(a, 'x!%', '!'))
            a ILIKE b || '%'              → ilike(a, ||(b, '%'))
            a IS NOT NULL                 → not(is_null(a))
            a IS TRUE                     → not(is_distinct(a, true))
            a IS NOT FALSE                → is_distinct(a, false)
            a IS NOT DISTINCT FROM b      → not(is_distinct(a, b))
            """)
    void operatorsBindAsInSql(String text, String tree) {
        assertThat(SyntaxTreePrinter.ofExpression(text)).isEqualTo(tree);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '`', textBlock = """
            -9223372036854775808          → -9223372036854775808
            f(1., .5, 1e3, 2.5E-1)        → f(1, 0.5, 1000.0, 0.25)
            f(NULL, True, false)          → f(null, true, false)
            'it''s -- no; /* comment'     → 'it's -- no; /* comment'
            "Wave ""Height"" (m)"         → Wave "Height" (m)
            größe + t.order               → +(größe, t.order)
            TIMESTAMP '2024-01-02 03:04'  → Cast{'2024-01-02 03:04' TIMESTAMP}
            DATE '2024-01-02'             → date(Cast{'2024-01-02' TIMESTAMP})
            INTERVAL '5' MINUTE           → <5 minutes>
            INTERVAL '-5' MINUTE          → <-5 minutes>
            -INTERVAL 2 days              → <-2 days>
            INTERVAL '1 hour 30 minutes'  → <5400000 milliseconds>
            INTERVAL '1' YEAR             → <12 months>
            f(10s, 500 ms, 1 WEEK, 1.5 h) → f(<10 seconds>, <500 milliseconds>, <1 week>, <5400000 milliseconds>)
            """)
    void literalsKeepTheirValues(String text, String tree) {
        assertThat(SyntaxTreePrinter.ofExpression(text)).isEqualTo(tree);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '`', textBlock = """
            CASE WHEN a THEN 1 ELSE 2 END            → Case{[When{a 1}] 2}
            CASE a WHEN 1 THEN b WHEN 2 THEN c END   → Case{[When{=(a, 1) b}, When{=(a, 2) c}]}
            CAST(a AS DOUBLE PRECISION)              → Cast{a DOUBLE}
            CAST(a AS CHAR(3))                       → left(Cast{a STRING}, 3)
            CAST(a AS DECIMAL(9, 2))                 → Cast{a DECIMAL(9, 2)}
            CAST(a AS DATE)                          → date(Cast{a TIMESTAMP})
            EXTRACT(HOUR FROM ts)                    → extract('hour', ts)
            FLOOR(ts TO DAY)                         → date_trunc('day', ts)
            TIMESTAMPDIFF(MINUTE, a, b)              → TIMESTAMPDIFF('minute', a, b)
            POSITION('x' IN a)                       → position('x', a)
            SUBSTRING(a FROM 2 FOR 3)                → substring(a, 2, 3)
            SUBSTRING(a FOR 3)                       → substring(a, 1, 3)
            TRIM(a)                                  → trim(a)
            TRIM(LEADING '0' FROM a)                 → ltrim(a, '0')
            TRIM(a, '0')                             → trim(a, '0')
            LEFT(a, 2) || REPLACE(a, b, c)           → ||(LEFT(a, 2), REPLACE(a, b, c))
            COMPLETENESS()                           → COMPLETENESS()
            QUALITY(*)                               → QUALITY(*)
            QUALITY(a.trusted)                       → QUALITY(a.trusted)
            ERROR_BOUND(AVG(temp))                   → ERROR_BOUND(AVG(temp))
            FIRST(DISTINCT a) FILTER (WHERE b)       → Call{FIRST [a] distinct b}
            LAG(a, 2) OVER (PARTITION BY k, j)       → Call{LAG [a, 2] Over{[k, j]}}
            ROW_NUMBER() OVER (ORDER BY a DESC, b)   → Call{ROW_NUMBER Over{[Ordering{a descending nullsFirst}, Ordering{b}]}}
            """)
    void keywordFormsBecomeCallsAndCasts(String text, String tree) {
        assertThat(SyntaxTreePrinter.ofExpression(text)).isEqualTo(tree);
    }

    @Test
    void anErrorInAnEmbeddedExpressionIsPlacedInTheFileAroundIt() {
        var start = new Place("metrics.ttl", 7, 20, "the line");
        assertThatThrownBy(() -> new CqlLanguage().parseExpression("a + * b", start, Options.NONE))
                .hasMessageStartingWith("metrics.ttl:7:24: expected an expression");
        assertThatThrownBy(() -> new CqlLanguage().parseExpression("a +\n * b", start, Options.NONE))
                .hasMessageStartingWith("metrics.ttl:8:2: expected an expression");
        assertThatThrownBy(() -> new CqlLanguage().parseExpression("", start, Options.NONE))
                .hasMessageStartingWith("metrics.ttl:7:20: expected an expression");
    }
}
