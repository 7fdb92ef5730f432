package weir.flink.task;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** The state of one reader, which has its own version. */
record ReaderSplit(int number, byte[] state) implements SourceSplit {
    @Override
    public String splitId() {
        return Integer.toString(number);
    }

    /** Writes any number of splits. */
    static final class ListSerializer implements SimpleVersionedSerializer<List<ReaderSplit>> {
        @Override
        public int getVersion() {
            return 1;
        }

        @Override
        public byte[] serialize(List<ReaderSplit> splits) {
            var out = new StateWriter();
            for (ReaderSplit split : splits) {
                out.writeInt(split.number);
                out.writeBytes(split.state);
            }
            return out.toBytes();
        }

        @Override
        public List<ReaderSplit> deserialize(int version, byte[] bytes) {
            var splits = new ArrayList<ReaderSplit>();
            for (var in = new StateReader(bytes, version); !in.isAtEnd(); ) {
                splits.add(new ReaderSplit(in.readInt(), in.readBytes()));
            }
            return splits;
        }
    }

    /** Writes one. */
    static final class Serializer implements SimpleVersionedSerializer<ReaderSplit> {
        private final ListSerializer lists = new ListSerializer();

        @Override
        public int getVersion() {
            return lists.getVersion();
        }

        @Override
        public byte[] serialize(ReaderSplit split) {
            return lists.serialize(List.of(split));
        }

        @Override
        public ReaderSplit deserialize(int version, byte[] bytes) {
            return lists.deserialize(version, bytes).get(0);
        }
    }
}
