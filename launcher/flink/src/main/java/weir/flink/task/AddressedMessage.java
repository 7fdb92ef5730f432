package weir.flink.task;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** A parcel with its address. Flink carries it as one array of bytes, and so needs no serialiser of ours. */
public final class AddressedMessage {
    private static final int HEAD = 3 * Integer.BYTES;

    private AddressedMessage() {}

    static byte[] of(int query, int stage, int shard, byte[] parcel) {
        return ByteBuffer.allocate(HEAD + parcel.length)
                .putInt(query)
                .putInt(stage)
                .putInt(shard)
                .put(parcel)
                .array();
    }

    /** It follows all others, if every input has ended. */
    static byte[] last() {
        return new byte[0];
    }

    public static boolean isLast(byte[] letter) {
        return letter.length == 0;
    }

    /** The place of its query among the job's. */
    public static int query(byte[] letter) {
        return ByteBuffer.wrap(letter).getInt(0);
    }

    static int stage(byte[] letter) {
        return ByteBuffer.wrap(letter).getInt(Integer.BYTES);
    }

    static int shard(byte[] letter) {
        return ByteBuffer.wrap(letter).getInt(2 * Integer.BYTES);
    }

    public static byte[] parcel(byte[] letter) {
        return Arrays.copyOfRange(letter, HEAD, letter.length);
    }
}
