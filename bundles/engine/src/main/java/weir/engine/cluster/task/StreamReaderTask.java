package weir.engine.cluster.task;

import java.util.Comparator;
import java.util.function.Function;
import weir.api.cluster.MessageChannel;
import weir.api.cluster.ReaderTask;
import weir.api.problem.Warnings;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.cluster.layout.ClusterStepLocation;
import weir.engine.runtime.compatibility.StateCompatibility;
import weir.engine.runtime.context.ClusterTaskAssignment;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.graph.SourceNode;
import weir.engine.runtime.store.ChecksummedSections;

/** Reads the streams of one location. Its state begins with that location and its assignment, so that it is all that a host must hand out. */
final class StreamReaderTask extends ClusterGraphTask implements ReaderTask {
    private final ClusterStepLocation location;
    private final ClusterTaskAssignment assignment;
    private boolean reported;

    private StreamReaderTask(
            SerializedJobPlan plan,
            ClusterStepLocation location,
            ClusterTaskAssignment assignment,
            MessageChannel channel,
            Function<Warnings, RuntimeEnvironment> surroundings) {
        super(plan, location::equals, assignment, channel, surroundings);
        this.location = location;
        this.assignment = assignment;
        if (hasResults()) {
            giveResultsToSubmitter();
        }
    }

    static byte[] firstState(ClusterStepLocation location, ClusterTaskAssignment assignment) {
        return headed(location, assignment).toBytes();
    }

    static ReaderTask open(
            SerializedJobPlan plan,
            byte[] state,
            MessageChannel channel,
            Runnable wake,
            Function<Warnings, RuntimeEnvironment> surroundings) {
        StateReader in = readerOf(state);
        String stream = in.readString();
        ClusterStepLocation location =
                stream.isEmpty() ? ClusterStepLocation.MAIN_READER : ClusterStepLocation.readersOf(stream);
        if (!plan.layout().readers().contains(location)) {
            throw StateCompatibility.otherQueries();
        }
        var reader = new StreamReaderTask(
                plan,
                location,
                new ClusterTaskAssignment(in.readInt(), in.readInt(), ChecksummedSections.readOptional(in)),
                channel,
                surroundings);
        try {
            if (!in.isAtEnd()) {
                reader.restoreSteps(in, state);
            }
            reader.open(wake);
            return reader;
        } catch (RuntimeException failure) {
            reader.close();
            throw failure;
        }
    }

    private static StateWriter headed(ClusterStepLocation location, ClusterTaskAssignment assignment) {
        StateWriter out = newState();
        out.writeString(location.stream());
        out.writeInt(assignment.number());
        out.writeInt(assignment.peers());
        ChecksummedSections.writeOptional(out, assignment.portion());
        return out;
    }

    /** Reads one piece of the stream that is furthest behind, among those that have any. */
    @Override
    public boolean read() {
        for (SourceNode source : graph.sourceNodes().stream()
                .filter(each -> each.watermark() != EventTime.END)
                .sorted(Comparator.comparingLong(SourceNode::watermark))
                .toList()) {
            boolean hasNews = source.fill();
            if (hasNews) {
                graph.sourceNodes().forEach(SourceNode::doubtCaughtUp);
            }
            source.flow();
            status.throwIfFailed();
            if (hasNews) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void flush() {
        super.flush();
        if (watermark() == EventTime.END && !reported) {
            reported = true;
            graph.sourceNodes()
                    .forEach(sourceNode -> tellSubmitter(
                            channel, new ExchangeMessage.IntakeMessage(assignment.number(), sourceNode.report())));
            summariseWarnings();
        }
    }

    @Override
    public long watermark() {
        return graph.sourceNodes().stream()
                .mapToLong(SourceNode::watermark)
                .min()
                .orElse(EventTime.END);
    }

    @Override
    public boolean isFinite() {
        return graph.sourceNodes().stream()
                .allMatch(sourceNode -> sourceNode.scan().finite());
    }

    @Override
    public long rows() {
        return graph.sourceNodes().stream().mapToLong(SourceNode::given).sum();
    }

    @Override
    public byte[] save() {
        StateWriter out = headed(location, assignment);
        saveSteps(out);
        return out.toBytes();
    }
}
