package weir.engine.runtime.history.block;

import java.util.Arrays;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/**
 * Compresses numbers. They, or their differences if those are closer together, are counted from the least in their greatest common step. Then
 * all the lowest bytes are written, then all the second, and so on.
 */
final class NumberCompression {
    private static final int SAMPLES = 256;
    private static final int MOST_DECIMALS = 9;
    private static final int AS_BITS = -1;

    private NumberCompression() {}

    /** It overwrites the values. */
    static void writeLongs(StateWriter out, long[] values) {
        if (values.length == 0) {
            return;
        }
        boolean differences = prefersDifferences(values);
        out.writeBoolean(differences);
        if (differences) {
            long first = values[0];
            for (int row = values.length - 1; row > 0; row--) {
                values[row] -= values[row - 1];
            }
            values[0] = values[1];
            out.writeLong(first - values[0]);
        }
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (long value : values) {
            least = Math.min(least, value);
            greatest = Math.max(greatest, value);
        }
        long step = greatest - least > 0xFF ? commonStep(values, least) : 1;
        long range = Long.divideUnsigned(greatest - least, step);
        out.writeLong(least);
        out.writeLong(step);
        out.writeLong(range);
        if (step > 1) {
            for (int row = 0; row < values.length; row++) {
                values[row] = values[row] == least ? least : least + (values[row] - least) / step;
            }
        }
        for (int shift = 0; shift < Long.SIZE && (range >>> shift) != 0; shift += Byte.SIZE) {
            var plane = new byte[values.length];
            for (int row = 0; row < plane.length; row++) {
                plane[row] = (byte) ((values[row] - least) >>> shift);
            }
            ByteCompression.writePlane(out, plane);
        }
    }

    static long[] readLongs(StateReader in, int size) {
        var values = new long[size];
        if (size == 0) {
            return values;
        }
        boolean differences = in.readBoolean();
        long sum = differences ? in.readLong() : 0;
        long least = in.readLong();
        long step = in.readLong();
        long range = in.readLong();
        for (int shift = 0; shift < Long.SIZE && (range >>> shift) != 0; shift += Byte.SIZE) {
            byte[] plane = ByteCompression.readPlane(in, size);
            for (int row = 0; row < size; row++) {
                values[row] |= (plane[row] & 0xFFL) << shift;
            }
        }
        for (int row = 0; row < size; row++) {
            sum = (differences ? sum : 0) + least + values[row] * step;
            values[row] = sum;
        }
        return values;
    }

    /** Numbers that were read from a few decimal places are stored as whole ones, if that gives back every bit. */
    static void writeDoubles(StateWriter out, double[] values) {
        var whole = new long[values.length];
        int decimals = 0;
        while (decimals <= MOST_DECIMALS && !scale(values, Math.pow(10, decimals), whole)) {
            decimals++;
        }
        if (decimals > MOST_DECIMALS) {
            decimals = AS_BITS;
            Arrays.setAll(whole, row -> Double.doubleToRawLongBits(values[row]));
        }
        out.writeInt(decimals);
        writeLongs(out, whole);
    }

    static double[] readDoubles(StateReader in, int size) {
        int decimals = in.readInt();
        double factor = Math.pow(10, decimals);
        long[] whole = readLongs(in, size);
        var values = new double[size];
        for (int row = 0; row < size; row++) {
            values[row] = decimals == AS_BITS ? Double.longBitsToDouble(whole[row]) : (double) whole[row] / factor;
        }
        return values;
    }

    private static boolean scale(double[] values, double factor, long[] whole) {
        for (int row = 0; row < values.length; row++) {
            whole[row] = (long) Math.rint(values[row] * factor);
            if (Double.doubleToRawLongBits((double) whole[row] / factor) != Double.doubleToRawLongBits(values[row])) {
                return false;
            }
        }
        return true;
    }

    /** By a sample, whether neighbours are much closer to each other than rows that lie apart. */
    private static boolean prefersDifferences(long[] values) {
        int stride = values.length / SAMPLES + 1;
        int near = 0;
        int apart = 0;
        int samples = 0;
        for (int row = 1; row < values.length; row += stride) {
            near += bitsOf(values[row] - values[row - 1]);
            apart += bitsOf(values[row] - values[(int) (row * 0x9E3779B1L % values.length)]);
            samples++;
        }
        return near + samples < apart;
    }

    private static int bitsOf(long difference) {
        return Long.SIZE - Long.numberOfLeadingZeros(Math.abs(difference));
    }

    private static long commonStep(long[] values, long least) {
        long step = 0;
        for (int row = 0; row < values.length && step != 1; row++) {
            for (long rest = values[row] - least; rest != 0; ) {
                long remainder = step % rest;
                step = rest;
                rest = remainder;
            }
        }
        return step;
    }
}
