package weir.kafka.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** How far each partition of a topic has been delivered. As bytes, it is the stream's bookmark. */
final class PartitionOffsets {
    private static final int VERSION = 1;
    private static final int NO_EPOCH = -1;

    private final String topicId;
    private final List<OffsetAndMetadata> next = new ArrayList<>();

    /** @param topicId tells the topic from an earlier one of its name */
    PartitionOffsets(String topicId) {
        this.topicId = topicId;
    }

    static PartitionOffsets of(byte[] bookmark) {
        var in = new StateReader(bookmark, VERSION);
        int version = in.readInt();
        if (version != VERSION) {
            throw new RunException("the stream's offsets were noted by another version of the kafka transport ("
                    + version + "); install that version, or start the query anew");
        }
        var offsets = new PartitionOffsets(in.readString());
        for (int left = in.readInt(); left > 0; left--) {
            long offset = in.readLong();
            int epoch = in.readInt();
            offsets.next.add(
                    new OffsetAndMetadata(offset, epoch == NO_EPOCH ? Optional.empty() : Optional.of(epoch), ""));
        }
        return offsets;
    }

    byte[] toBookmark() {
        var out = new StateWriter();
        out.writeInt(VERSION);
        out.writeString(topicId);
        out.writeInt(next.size());
        for (OffsetAndMetadata position : next) {
            out.writeLong(position.offset());
            out.writeInt(position.leaderEpoch().orElse(NO_EPOCH));
        }
        return out.toBytes();
    }

    String topicId() {
        return topicId;
    }

    int partitions() {
        return next.size();
    }

    void addPartition(long start) {
        next.add(new OffsetAndMetadata(start));
    }

    /** The offset to read next, with the leader's epoch by which the client can tell that the log was cut back meanwhile. */
    OffsetAndMetadata next(int partition) {
        return next.get(partition);
    }

    void moveTo(int partition, OffsetAndMetadata position) {
        next.set(partition, position);
    }
}
