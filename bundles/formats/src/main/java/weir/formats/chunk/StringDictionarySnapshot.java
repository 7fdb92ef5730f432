package weir.formats.chunk;

import java.util.Arrays;
import weir.formats.text.EightByteWords;

/** The codes that some texts had at one moment. It never changes, so any thread may look them up. */
public final class StringDictionarySnapshot {
    /** What a look-up gives for a text that it cannot find quickly. */
    public static final int UNKNOWN = -1;

    private static final int MOST_TEXTS = 1 << 16;
    private static final int MOST_PROBES = 16;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    /** A text's first eight bytes, its last eight, and its length with its code. They tell all of a short one. */
    private static final int SLOT = 3;

    private final byte[][] texts;
    private final long[] slots;
    private final int mask;

    /** @param texts by their codes, from 1 and below a count */
    public StringDictionarySnapshot(byte[][] texts, int count) {
        this.texts = Arrays.copyOf(texts, Math.min(count, MOST_TEXTS));
        mask = Integer.highestOneBit(Math.max(1, this.texts.length - 1)) * 4 - 1;
        slots = new long[(mask + 1) * SLOT];
        for (int code = 1; code < this.texts.length; code++) {
            add(texts[code], code);
        }
    }

    /** Whether it would know more if it were made again from so many texts. */
    public boolean isBehind(int count) {
        return texts.length < Math.min(count, MOST_TEXTS);
    }

    public int codeOf(byte[] bytes, int from, int to) {
        int length = to - from;
        long head = head(bytes, from, length);
        long tail = tail(bytes, to, length);
        int slot = hash(bytes, from, to, head, tail);
        for (int probe = 0; probe < MOST_PROBES; probe++) {
            int at = ((slot + probe) & mask) * SLOT;
            long entry = slots[at + 2];
            if (entry == 0) {
                break;
            }
            if (slots[at] == head
                    && slots[at + 1] == tail
                    && entry >>> Integer.SIZE == length
                    && (length <= 2 * Long.BYTES || Arrays.equals(bytes, from, to, texts[(int) entry], 0, length))) {
                return (int) entry;
            }
        }
        return UNKNOWN;
    }

    private void add(byte[] text, int code) {
        long head = head(text, 0, text.length);
        long tail = tail(text, text.length, text.length);
        int slot = hash(text, 0, text.length, head, tail);
        for (int probe = 0; probe < MOST_PROBES; probe++) {
            int at = ((slot + probe) & mask) * SLOT;
            if (slots[at + 2] == 0) {
                slots[at] = head;
                slots[at + 1] = tail;
                slots[at + 2] = (long) text.length << Integer.SIZE | code;
                return;
            }
        }
    }

    private static long head(byte[] bytes, int from, int length) {
        return length < Long.BYTES ? EightByteWords.part(bytes, from, length) : EightByteWords.at(bytes, from);
    }

    private static long tail(byte[] bytes, int to, int length) {
        return length < Long.BYTES ? 0 : EightByteWords.at(bytes, to - Long.BYTES);
    }

    private static int hash(byte[] bytes, int from, int to, long head, long tail) {
        long hash = head * GOLDEN_RATIO;
        for (int at = from + Long.BYTES; at + Long.BYTES < to; at += Long.BYTES) {
            hash = (Long.rotateLeft(hash, 29) ^ EightByteWords.at(bytes, at)) * GOLDEN_RATIO;
        }
        hash = (Long.rotateLeft(hash, 29) ^ tail) * GOLDEN_RATIO;
        return (int) (((hash ^ (hash >>> Integer.SIZE)) * GOLDEN_RATIO) >>> 40);
    }
}
