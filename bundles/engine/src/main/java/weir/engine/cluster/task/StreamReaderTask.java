package weir.engine.cluster.task;

import java.util.function.Function;
import weir.api.cluster.MessageChannel;
import weir.api.cluster.ReaderTask;
import weir.api.plugin.Options;
import weir.api.problem.Warnings;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.runtime.graph.SourceNode;
import weir.engine.cluster.layout.StepLocation;
import weir.engine.planner.plugins.TaskAssignment;
import weir.engine.planner.plugins.QueryEnvironment;
import weir.engine.runtime.store.ChecksummedSections;

/** Reads the streams of one site. Its state begins with that site and its berth, so that it is all that a host must hand out. */
final class StreamReaderTask extends FragmentRunner implements ReaderTask {
    private final StepLocation site;
    private final TaskAssignment berth;
    private boolean reported;

    private StreamReaderTask(
            SerializedJobPlan drawing, StepLocation site, TaskAssignment berth, MessageChannel post, Function<Warnings, QueryEnvironment> surroundings) {
        super(drawing, site::equals, berth, post, surroundings);
        this.site = site;
        this.berth = berth;
        if (hasResults()) {
            giveResultsToSubmitter();
        }
    }

    static byte[] firstState(StepLocation site, TaskAssignment berth) {
        return headed(site, berth, Options.NONE).toBytes();
    }

    static ReaderTask open(
            SerializedJobPlan drawing, byte[] state, MessageChannel post, Runnable wake, Function<Warnings, QueryEnvironment> surroundings) {
        StateReader in = readerOf(state);
        String stream = in.readString();
        StepLocation site = stream.isEmpty() ? StepLocation.MAIN_READER : StepLocation.readersOf(stream);
        if (!drawing.layout().readers().contains(site)) {
            throw anotherQuery(drawing);
        }
        var reader = new StreamReaderTask(
                drawing, site, new TaskAssignment(in.readInt(), in.readInt(), ChecksummedSections.readOptional(in)), post, surroundings);
        try {
            if (!in.isAtEnd()) {
                reader.restoreFragment(in);
            }
            reader.open(wake);
            return reader;
        } catch (RuntimeException failure) {
            reader.close();
            throw failure;
        }
    }

    private static StateWriter headed(StepLocation site, TaskAssignment berth, Options settings) {
        StateWriter out = newState(settings);
        out.writeString(site.stream());
        out.writeInt(berth.number());
        out.writeInt(berth.peers());
        ChecksummedSections.writeOptional(out, berth.portion());
        return out;
    }

    @Override
    public boolean read() {
        return fragment.read();
    }

    @Override
    public void flush() {
        super.flush();
        if (watermark() == EventTime.END && !reported) {
            reported = true;
            fragment.springs()
                    .forEach(spring -> tellSubmitter(post, new ExchangeMessage.Report(berth.number(), spring.report())));
            summariseWarnings();
        }
    }

    @Override
    public long watermark() {
        return fragment.springs().stream().mapToLong(SourceNode::watermark).min().orElse(EventTime.END);
    }

    @Override
    public boolean isFinite() {
        return fragment.springs().stream().allMatch(spring -> spring.scan().finite());
    }

    @Override
    public long rows() {
        return fragment.springs().stream().mapToLong(SourceNode::given).sum();
    }

    @Override
    public byte[] save() {
        StateWriter out = headed(site, berth, drawing.settings());
        saveFragment(out);
        return out.toBytes();
    }
}
