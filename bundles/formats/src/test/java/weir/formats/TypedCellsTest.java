package weir.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Cells of DECIMAL, INTERVAL, BYTES and the nested types, and counts of small units since 1970. */
class TypedCellsTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " → ", quoteCharacter = '`', textBlock = """
            DECIMAL(5, 2) → 1.5 → 1.50
            DECIMAL(5, 2) → -999.990 → -999.99
            DECIMAL(5, 2) → 1,5 → 1.50
            DECIMAL(5, 2) → (12e-2) → -0.12
            DECIMAL(5, 2) → 0e99999 → 0.00
            DECIMAL(9, 2) → 1,234,567.8 → 1234567.80
            DECIMAL(38, 18) → 12345678901234567890.123456789012345678 → 12345678901234567890.123456789012345678
            INTERVAL → 2 days 03:04:05.6 → 183845600
            INTERVAL → -1 days +23:00:00 → -3600000
            INTERVAL → -100:00 → -360000000
            INTERVAL → PT1M30S → 90000
            BYTES → _-8 → /+8=
            BYTES → \\xff00 → /wA=
            BYTES → NA → null
            ARRAY<BIGINT> → [1, null, "3"] → [1, null, 3]
            ARRAY<STRING> → [1.50, {"a": [1]}, ""] → [1.50, {"a": [1]}, ]
            ROW<a BIGINT, b BOOLEAN> → {"x": [{}], "A": 1} → [1, null]
            ROW<a BIGINT> → {"A": 1, "a": 2, "A": 3} → [2]
            MAP<BIGINT, DOUBLE> → {"2": NaN, "1": null} → {2=NaN, 1=null}
            ARRAY<TIMESTAMP> FORMAT epoch_s → [1.5] → [1500]
            TIMESTAMP FORMAT epoch_us → 1700000000123999 → 2023-11-14T22:13:20.123Z
            TIMESTAMP FORMAT epoch_ns → 1700000000123999999 → 2023-11-14T22:13:20.123Z
            TIMESTAMP FORMAT epoch_ns → 9999999999999999999 → 2286-11-20T17:46:39.999Z
            TIMESTAMP FORMAT epoch_ns → -1 → 1969-12-31T23:59:59.999Z
            """)
    void aCellIsReadExactly(String type, String cell, String value) {
        assertThat(read(type, cell)).isEqualTo("1|" + value);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " → ", quoteCharacter = '`', textBlock = """
            DECIMAL(5, 2) → 1.0001 → has more decimal places than DECIMAL(5, 2)
            DECIMAL(5, 2) → 1000 → is too large for DECIMAL(5, 2)
            DECIMAL(38, 0) → 1e99999 → is too large
            DECIMAL(38, 2) → 1e-99999 → more decimal places
            DECIMAL(5, 2) → NaN → is not a number
            INTERVAL → 1 mon → is not an interval
            INTERVAL → 999999999999 days → is not an interval
            BYTES → a b → is neither base64
            ARRAY<BIGINT> → [1, 1.5] → has '1.5', which is not a whole number
            ARRAY<DECIMAL(3, 1)> → [0.25] → more decimal places
            ARRAY<BIGINT> → [1 → is not valid JSON
            ARRAY<BIGINT> → [1] 2 → more after the end
            ARRAY<BIGINT> → {"a": 1} → needs a JSON array
            ARRAY<STRING> → ["\\ud800"] → half of a character
            ROW<a BIGINT> → {"a": 1, "a": 2} → 'a' twice
            MAP<DOUBLE, BIGINT> → {"0": 1, "-0.0": 2} → '-0.0' twice
            MAP<BIGINT, BIGINT> → {"": 1} → no key of a MAP is NULL
            TIMESTAMP FORMAT epoch_us → 1700000000123999999 → microseconds
            """)
    void aCellThatWouldChangeIsUnreadable(String type, String cell, String complaint) {
        assertThat(read(type, cell)).contains("!", "column v", complaint);
    }

    @Test
    void aNestedCellIsLimitedInDepthAndInSize() {
        assertThat(read("ARRAY<STRING>", "[".repeat(5000) + "]".repeat(5000))).contains("max_nesting");
        assertThat(read("ARRAY<ROW<a BIGINT, b BIGINT, c BIGINT, d BIGINT>>", "[" + "{},".repeat(200_001) + "]"))
                .contains("more than a million values");
    }

    @Test
    void decimalsAreReadInChunksAsRowByRow() {
        var random = new Random(1);
        var csv = new StringBuilder("narrow,wide\n");
        var expected = new ArrayList<String>();
        for (int row = 0; row < 20_000; row++) {
            BigDecimal number = BigDecimal.valueOf(random.nextLong() >> (25 + random.nextInt(39)), random.nextInt(5));
            boolean fits = row != 15_000;
            csv.append(fits ? number.toPlainString() : "0.00001").append(',' + number.toPlainString() + '\n');
            expected.add(fits ? number.setScale(4) + "|" + number.setScale(20) : null);
        }

        List<String> rows = FakeEndpoint.csv("narrow DECIMAL(18, 4)", "wide DECIMAL(38, 20)")
                .show(csv.toString());

        assertThat(rows.get(15_000)).contains("more decimal places");
        expected.set(15_000, rows.get(15_000));
        assertThat(rows).isEqualTo(expected);
    }

    private static String read(String type, String cell) {
        return FakeEndpoint.csv("n BIGINT", "v " + type)
                .show("n,v\n1,\"" + cell.replace("\"", "\"\"") + "\"\n")
                .get(0);
    }
}
