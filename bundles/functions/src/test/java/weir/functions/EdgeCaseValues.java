package weir.functions;

import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.BOOLEAN;
import static weir.api.data.Type.DOUBLE;
import static weir.api.data.Type.INTERVAL;
import static weir.api.data.Type.STRING;
import static weir.api.data.Type.TIMESTAMP;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import weir.api.data.BooleanColumn;
import weir.api.data.Bytes;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.data.WideDecimalColumn;
import weir.api.time.EventTime;

/** Awkward values of each type, and columns that hide them in every way that the contract allows. */
final class EdgeCaseValues {
    private EdgeCaseValues() {}

    static List<?> of(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> List.of(true, false);
            case BIGINT ->
                List.of(
                        0L,
                        1L,
                        -1L,
                        2L,
                        3L,
                        -7L,
                        1L << 32,
                        3_037_000_500L,
                        (1L << 53) + 1,
                        Long.MAX_VALUE,
                        Long.MIN_VALUE);
            case DOUBLE ->
                List.of(
                        0.0,
                        -0.0,
                        1.0,
                        -1.0,
                        0.5,
                        2.5,
                        -7.0,
                        0x1p53,
                        0x1p63,
                        -0x1p63,
                        Double.MIN_VALUE,
                        Double.MAX_VALUE,
                        -Double.MAX_VALUE,
                        Double.POSITIVE_INFINITY,
                        Double.NEGATIVE_INFINITY,
                        Double.NaN);
            case STRING ->
                List.of(
                        "",
                        "a",
                        "A",
                        " ab ",
                        "a%",
                        "_",
                        "\\",
                        "i",
                        "12",
                        "-1.5",
                        "true",
                        "hour",
                        "month",
                        "(a)|b",
                        "😀é😀",
                        "2024-10-27 02:30",
                        "yyyy-MM-dd",
                        "hex",
                        "FM9,990.0",
                        "$.a[0]",
                        "{\"a\": [1]}");
            case TIMESTAMP ->
                List.of(
                        0L,
                        -1L,
                        1_711_846_800_000L,
                        1_729_990_799_999L,
                        1_709_164_800_000L,
                        EventTime.LIMIT,
                        -EventTime.LIMIT);
            case INTERVAL -> List.of(0L, 1L, -1500L, 90_000_000L, Long.MAX_VALUE, Long.MIN_VALUE);
            case DECIMAL -> {
                var decimal = (Type.Decimal) type;
                BigInteger limit = BigInteger.TEN.pow(decimal.precision());
                yield LongStream.of(0, 1, -1, 5, 150, -2500, Long.MAX_VALUE, Long.MIN_VALUE)
                        .mapToObj(BigInteger::valueOf)
                        .flatMap(small -> Stream.of(small, limit.subtract(small)))
                        .map(unscaled -> new BigDecimal(unscaled.remainder(limit), decimal.scale()))
                        .toList();
            }
            case BYTES ->
                Stream.of("", "00", "ff7f", "8000000000000001ff")
                        .map(digits -> new Bytes(HexFormat.of().parseHex(digits)))
                        .toList();
            default -> throw new IllegalArgumentException(type + " is not supported here");
        };
    }

    /** A sample, or now and then null. */
    static Object pick(Type type, Random random) {
        return random.nextInt(6) == 0 ? null : of(type).get(random.nextInt(of(type).size()));
    }

    /** A column of the values, with samples under its NULLs, or with a dictionary that has spare and repeated entries. */
    static Column column(Type type, List<?> values, Random random) {
        if (type == Type.STRING) {
            return random.nextBoolean() ? Column.of(type, values) : coded(values, random);
        }
        if (type == Type.BYTES) {
            return Column.of(type, values);
        }
        var nulls = new boolean[values.size()];
        var filled = new ArrayList<Object>(values);
        for (int row = 0; row < nulls.length; row++) {
            nulls[row] = values.get(row) == null;
            filled.set(row, nulls[row] ? of(type).get(random.nextInt(of(type).size())) : values.get(row));
        }
        Column column = Column.of(type, filled);
        if (filled.equals(values) && random.nextBoolean()) {
            return column;
        } else if (column instanceof WideDecimalColumn wide) {
            return new WideDecimalColumn(wide.type(), wide.lows(), wide.highs(), nulls);
        } else if (column instanceof LongColumn longs) {
            return new LongColumn(type, longs.values(), nulls);
        }
        return column instanceof DoubleColumn doubles
                ? new DoubleColumn(doubles.values(), nulls)
                : new BooleanColumn(((BooleanColumn) column).values(), nulls);
    }

    private static Column coded(List<?> values, Random random) {
        var entries = new ArrayList<Object>(of(Type.STRING));
        entries.addAll(values.stream().distinct().toList());
        int[] codes = values.stream()
                .mapToInt(value -> random.nextBoolean() ? entries.indexOf(value) : entries.lastIndexOf(value))
                .toArray();
        return StringColumn.coded(entries.toArray(String[]::new), codes);
    }
}
