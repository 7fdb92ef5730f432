package weir.functions.bytes;

import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.BYTES;
import static weir.api.data.Type.DOUBLE;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weir.api.data.Bytes;
import weir.api.function.Evaluator;
import weir.api.function.Signature;
import weir.functions.kernel.ArgumentCursor;
import weir.functions.kernel.FunctionCallSite;
import weir.functions.kernel.StockScalarFunction;
import weir.functions.text.TextLengthLimit;

/** The functions that measure, cut and join bytes, and read numbers from them. Offsets count from 0, and SUBSTRING from 1. */
public final class BytesFunctions {
    private BytesFunctions() {}

    public static List<StockScalarFunction> definitions() {
        List<Signature> single = List.of(Signature.of(BIGINT, BYTES, BIGINT));
        StockScalarFunction length = StockScalarFunction.byRow(
                "length",
                List.of(Signature.of(BIGINT, BYTES)),
                (row, results) -> results.addLong(row.getBytes(0).length));
        StockScalarFunction substring = StockScalarFunction.byRow(
                "substring",
                List.of(Signature.of(BYTES, BYTES, BIGINT), Signature.of(BYTES, BYTES, BIGINT, BIGINT)),
                (row, results) -> results.addValue(substring(row)));
        var all = new ArrayList<>(List.of(
                length,
                length.alias("octet_length"),
                substring,
                substring.alias("substr"),
                StockScalarFunction.of("||", List.of(Signature.of(BYTES, BYTES, BYTES)), BytesFunctions::join),
                StockScalarFunction.byRow(
                        "get_byte", single, (row, results) -> results.addLong(unsigned(row, row.getLong(1), 1, true))),
                StockScalarFunction.byRow(
                        "get_bit",
                        single,
                        (row, results) -> results.addLong(
                                unsigned(row, row.getLong(1) >> 3, 1, true) >> (row.getLong(1) & 7) & 1))));
        all.addAll(numbers("_be", true));
        all.addAll(numbers("_le", false));
        return all;
    }

    private static List<StockScalarFunction> numbers(String suffix, boolean bigEndian) {
        List<Signature> whole = List.of(Signature.of(BIGINT, BYTES, BIGINT, BIGINT));
        return List.of(
                StockScalarFunction.byRow("get_int" + suffix, whole, (row, results) -> {
                    long bits = unsigned(row, row.getLong(1), row.getLong(2), bigEndian);
                    long spare = Long.SIZE - Byte.SIZE * row.getLong(2);
                    results.addLong(bits << spare >> spare);
                }),
                StockScalarFunction.byRow("get_uint" + suffix, whole, (row, results) -> {
                    long bits = unsigned(row, row.getLong(1), row.getLong(2), bigEndian);
                    if (bits < 0) {
                        throw row.failure("no BIGINT holds this number; read it in two halves");
                    }
                    results.addLong(bits);
                }),
                StockScalarFunction.byRow(
                        "get_float" + suffix,
                        List.of(Signature.of(DOUBLE, BYTES, BIGINT, BIGINT)),
                        (row, results) -> results.addDouble(real(row, bigEndian))));
    }

    private static long unsigned(ArgumentCursor row, long offset, long size, boolean bigEndian) {
        byte[] bytes = row.getBytes(0);
        if (size < 1 || size > Long.BYTES) {
            throw row.failure("an integer has 1 to 8 bytes");
        }
        if (offset < 0 || offset > bytes.length - size) {
            throw row.failure(
                    "that lies outside the " + bytes.length + " bytes, which count from 0; test their LENGTH first");
        }
        long bits = 0;
        for (int index = 0; index < size; index++) {
            bits = bits << Byte.SIZE
                    | Byte.toUnsignedLong(bytes[(int) (offset + (bigEndian ? index : size - 1 - index))]);
        }
        return bits;
    }

    private static double real(ArgumentCursor row, boolean bigEndian) {
        long size = row.getLong(2);
        if (size != Short.BYTES && size != Float.BYTES && size != Double.BYTES) {
            throw row.failure("a floating-point number has 2, 4 or 8 bytes");
        }
        long bits = unsigned(row, row.getLong(1), size, bigEndian);
        return size == Double.BYTES
                ? Double.longBitsToDouble(bits)
                : size == Float.BYTES ? Float.intBitsToFloat((int) bits) : half((int) bits);
    }

    /** A sign, five bits of exponent and ten of fraction. */
    private static double half(int bits) {
        int exponent = bits >> 10 & 0x1f;
        double fraction = bits & 0x3ff;
        double magnitude = switch (exponent) {
            case 0 -> Math.scalb(fraction, -24);
            case 0x1f -> fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
            default -> Math.scalb(fraction + 0x400, exponent - 25);
        };
        return bits >> 15 == 0 ? magnitude : -magnitude;
    }

    private static Bytes substring(ArgumentCursor row) {
        byte[] bytes = row.getBytes(0);
        long from = Math.max(row.getLong(1), -Long.MAX_VALUE) - 1;
        if (row.has(2) && row.getLong(2) < 0) {
            throw row.failure("the length must not be negative");
        }
        long to = !row.has(2) || from > Long.MAX_VALUE - row.getLong(2) ? Long.MAX_VALUE : from + row.getLong(2);
        int start = (int) Math.max(0, Math.min(from, bytes.length));
        return new Bytes(Arrays.copyOfRange(bytes, start, (int) Math.max(start, Math.min(to, bytes.length))));
    }

    private static Evaluator join(FunctionCallSite site) {
        TextLengthLimit limit = TextLengthLimit.at(site);
        return site.byRow((row, results) -> {
            byte[] first = row.getBytes(0);
            byte[] second = row.getBytes(1);
            limit.check((long) first.length + second.length, row);
            results.addValue(new Bytes(ByteBuffer.allocate(first.length + second.length)
                    .put(first)
                    .put(second)
                    .array()));
        });
    }
}
