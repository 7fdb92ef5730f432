package weir.cql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatementTest {
    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '`', textBlock = """
            SET time_zone = 'Europe/Berlin'                     → Setting{time_zone=Europe/Berlin}
            SET quality.rules TO jena                           → Setting{quality.rules=jena}
            CREATE STREAM s (t TIMESTAMP) ORDER BY t SLACK 5s   → CreateStream{s [Read{t TIMESTAMP}] t <5 seconds> {}}
            CREATE STREAM s (t BIGINT) ORDER BY t SLACK 0       → CreateStream{s [Read{t BIGINT}] t <0> {}}
            CREATE OR REPLACE TABLE t (a TEXT) WITH (path = 'x') → CreateTable{t replace [Read{a STRING}] {path=x}}
            CREATE SINK k WITH (a = -1.5, b = true, 'c.d' = 5 s) → CreateSink{k {a=-1.5, b=true, c.d=5 s}}
            CREATE VIEW v AS SELECT 1                           → CreateView{v Block{[1]}}
            CREATE QUERY q AS INSERT INTO k SELECT 1            → CreateQuery{q {} k Block{[1]}}
            INSERT INTO k (SELECT 1)                            → CreateQuery{{} k Block{[1]}}
            CREATE HIERARCHY ON s (line, vehicle) FROM fleet    → Declare{HIERARCHY s [line, vehicle] fleet {}}
            CREATE COMPLETENESS ON s FROM uploads               → Declare{COMPLETENESS s uploads {}}
            CREATE OR REPLACE anything ON s WITH (drop = 0.3)   → Declare{anything replace s {drop=0.3}}
            DROP VIEW IF EXISTS v                               → Drop{VIEW ifExists v}
            DROP QUALITY ON s                                   → Undeclare{QUALITY s}
            ;; SELECT 1; /* ; */ SELECT 2 -- ; SELECT 3         → CreateQuery{{} Block{[1]}}; CreateQuery{{} Block{[2]}}
            """)
    void eachStatementKeepsItsParts(String script, String tree) {
        assertThat(SyntaxTreePrinter.ofScript(script)).isEqualTo(tree);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '`', textBlock = """
            a BOOLEAN                                       → Read{a BOOLEAN}
            a INTEGER                                       → Read{a BIGINT}
            a REAL FROM 'Wave Height'                       → Read{a DOUBLE ['Wave Height']}
            a VARCHAR(20) METADATA                          → Read{a STRING metadata}
            a DATE FORMAT 'd.M.y'                           → Read{a TIMESTAMP date 'd.M.y'}
            a TIMESTAMP(3) WITH TIME ZONE                   → Read{a TIMESTAMP}
            a TIMESTAMP FROM ('Date', 'Time') FORMAT 'x'    → Read{a TIMESTAMP ['Date', 'Time'] 'x'}
            a TIMESTAMP FORMAT 'epoch_s' FROM 'object.t'    → Read{a TIMESTAMP ['object.t'] 'epoch_s'}
            a AS SPLIT_PART(topic, '/', 2)                  → Computed{a SPLIT_PART(topic, '/', 2)}
            """)
    void aColumnIsReadOrComputed(String column, String tree) {
        assertThat(SyntaxTreePrinter.ofScript("CREATE TABLE t (" + column + ")"))
                .isEqualTo("CreateTable{t [" + tree + "] {}}");
    }

    @Test
    void aScriptOfCommentsAloneHasNoStatements() {
        assertThat(SyntaxTreePrinter.parse("\uFEFF-- nothing yet\r\n/** nor here **/"))
                .isEmpty();
    }
}
