package weir.flink.task;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** A message with its address. Flink carries it as one array of bytes, and so needs no serialiser of ours. */
public final class AddressedMessage {
    private static final int HEAD = 3 * Integer.BYTES;

    private AddressedMessage() {}

    static byte[] of(int query, int stage, int shard, byte[] message) {
        return ByteBuffer.allocate(HEAD + message.length)
                .putInt(query)
                .putInt(stage)
                .putInt(shard)
                .put(message)
                .array();
    }

    /** It follows all others, if every input has ended. */
    static byte[] last() {
        return new byte[0];
    }

    public static boolean isLast(byte[] message) {
        return message.length == 0;
    }

    /** The place of its query among the job's. */
    public static int query(byte[] message) {
        return ByteBuffer.wrap(message).getInt(0);
    }

    static int stage(byte[] message) {
        return ByteBuffer.wrap(message).getInt(Integer.BYTES);
    }

    static int shard(byte[] message) {
        return ByteBuffer.wrap(message).getInt(2 * Integer.BYTES);
    }

    public static byte[] message(byte[] message) {
        return Arrays.copyOfRange(message, HEAD, message.length);
    }
}
