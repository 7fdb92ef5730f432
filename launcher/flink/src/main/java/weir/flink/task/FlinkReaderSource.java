package weir.flink.task;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** All the readers of a query, each as one split. */
public final class FlinkReaderSource implements Source<byte[], ReaderSplit, List<ReaderSplit>> {
    private static final long serialVersionUID = 1;

    private final TaskConfiguration configuration;
    private final byte[][] firstStates;

    public FlinkReaderSource(TaskConfiguration configuration, List<byte[]> firstStates) {
        this.configuration = configuration;
        this.firstStates = firstStates.toArray(byte[][]::new);
    }

    /** Even a finite query runs as a stream, with checkpoints. */
    @Override
    public Boundedness getBoundedness() {
        return Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SourceReader<byte[], ReaderSplit> createReader(SourceReaderContext context) {
        return new FlinkSourceReader(configuration, context);
    }

    @Override
    public SplitEnumerator<ReaderSplit, List<ReaderSplit>> createEnumerator(
            SplitEnumeratorContext<ReaderSplit> context) {
        return new ReaderSplitEnumerator(
                context,
                IntStream.range(0, firstStates.length)
                        .mapToObj(number -> new ReaderSplit(number, firstStates[number]))
                        .toList());
    }

    @Override
    public SplitEnumerator<ReaderSplit, List<ReaderSplit>> restoreEnumerator(
            SplitEnumeratorContext<ReaderSplit> context, List<ReaderSplit> undealt) {
        return new ReaderSplitEnumerator(context, undealt);
    }

    @Override
    public SimpleVersionedSerializer<ReaderSplit> getSplitSerializer() {
        return new ReaderSplit.Serializer();
    }

    @Override
    public SimpleVersionedSerializer<List<ReaderSplit>> getEnumeratorCheckpointSerializer() {
        return new ReaderSplit.ListSerializer();
    }
}
