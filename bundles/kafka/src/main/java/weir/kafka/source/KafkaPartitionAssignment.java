package weir.kafka.source;

import java.nio.ByteBuffer;

/** The partitions that one of so many readers takes: those that leave its number when divided by that count. Later ones are among them. */
record KafkaPartitionAssignment(int number, int readers) {
    static final KafkaPartitionAssignment WHOLE = new KafkaPartitionAssignment(0, 1);

    static KafkaPartitionAssignment of(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        return new KafkaPartitionAssignment(in.getInt(), in.getInt());
    }

    byte[] toBytes() {
        return ByteBuffer.allocate(2 * Integer.BYTES)
                .putInt(number)
                .putInt(readers)
                .array();
    }

    boolean has(int partition) {
        return partition % readers == number;
    }

    int placeOf(int partition) {
        return partition / readers;
    }

    int partitionAt(int place) {
        return place * readers + number;
    }
}
