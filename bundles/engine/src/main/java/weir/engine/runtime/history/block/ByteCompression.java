package weir.engine.runtime.history.block;

import java.util.Arrays;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** Writes bytes in whichever way suits them: as one repeated value, as they are, or deflated. */
final class ByteCompression {
    private static final int SAMPLE = 2048;
    private static final int SHORTEST_DEFLATED = 24;
    private static final double BITS_OF_NOISE = 7.7;

    /** From these shares on, a search for repeats pays. */
    private static final double REPEATS_IN_NUMBERS = 0.2;

    private static final double REPEATS_IN_TEXT = 0.005;

    private ByteCompression() {}

    /** For one byte of each of many numbers. A search for repeats is slow, and does harm where there are few. */
    static void writePlane(StateWriter out, byte[] bytes) {
        if (bytes.length > 1 && Arrays.equals(bytes, 0, bytes.length - 1, bytes, 1, bytes.length)) {
            out.writeBytes(new byte[] {bytes[0]});
        } else if (shareOfRepeats(bytes) > REPEATS_IN_NUMBERS) {
            write(out, bytes, Deflater.BEST_SPEED, Deflater.DEFAULT_STRATEGY);
        } else if (bitsPerByte(bytes) < BITS_OF_NOISE) {
            write(out, bytes, Deflater.BEST_SPEED, Deflater.HUFFMAN_ONLY);
        } else {
            out.writeBytes(bytes);
        }
    }

    /** The length of what was stored tells the three ways apart. */
    static byte[] readPlane(StateReader in, int length) {
        byte[] stored = in.readBytes();
        if (stored.length == length) {
            return stored;
        }
        var bytes = new byte[length];
        if (stored.length == 1) {
            Arrays.fill(bytes, stored[0]);
            return bytes;
        }
        var inflater = new Inflater(true);
        try {
            inflater.setInput(stored);
            if (inflater.inflate(bytes) != length) {
                throw new DataFormatException("it is cut short");
            }
            return bytes;
        } catch (DataFormatException wrong) {
            throw new IllegalStateException("a block with a right checksum cannot be inflated", wrong);
        } finally {
            inflater.end();
        }
    }

    static void writeText(StateWriter out, byte[] bytes) {
        out.writeInt(bytes.length);
        write(
                out,
                bytes,
                Deflater.DEFAULT_COMPRESSION,
                shareOfRepeats(bytes) > REPEATS_IN_TEXT ? Deflater.DEFAULT_STRATEGY : Deflater.HUFFMAN_ONLY);
    }

    static byte[] readText(StateReader in) {
        return readPlane(in, in.readInt());
    }

    private static void write(StateWriter out, byte[] bytes, int level, int strategy) {
        if (bytes.length < SHORTEST_DEFLATED) {
            out.writeBytes(bytes);
            return;
        }
        var deflater = new Deflater(level, true);
        try {
            deflater.setStrategy(strategy);
            deflater.setInput(bytes);
            deflater.finish();
            var packed = new byte[bytes.length - 1];
            int size = 0;
            while (!deflater.finished() && size < packed.length) {
                size += deflater.deflate(packed, size, packed.length - size);
            }
            out.writeBytes(deflater.finished() ? Arrays.copyOf(packed, size) : bytes);
        } finally {
            deflater.end();
        }
    }

    /** How many of the runs of eight bytes in its middle have come before. */
    private static double shareOfRepeats(byte[] bytes) {
        var seen = new long[SAMPLE];
        int length = Math.min(bytes.length, 2 * SAMPLE);
        int start = (bytes.length - length) / 2;
        int repeats = 0;
        long run = 0;
        for (int at = start; at < start + length; at++) {
            run = (run << Byte.SIZE) | (bytes[at] & 0xFF);
            int slot = (int) ((run * 0x9E3779B97F4A7C15L) >>> 40) & (SAMPLE - 1);
            repeats += seen[slot] == run ? 1 : 0;
            seen[slot] = run;
        }
        return (double) repeats / Math.max(1, length);
    }

    private static double bitsPerByte(byte[] bytes) {
        var counts = new int[1 << Byte.SIZE];
        int step = (bytes.length / SAMPLE) | 1;
        int samples = 0;
        for (int at = 0; at < bytes.length; at += step) {
            counts[bytes[at] & 0xFF]++;
            samples++;
        }
        double bits = 0;
        for (int count : counts) {
            bits -= count == 0 ? 0 : count * Math.log((double) count / samples);
        }
        return bits / Math.log(2) / Math.max(1, samples);
    }
}
