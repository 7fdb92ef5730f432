package weir.engine.planner.endpoint;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.api.data.Type;
import weir.api.io.Metadata;
import weir.api.io.Records;
import weir.api.io.Source;
import weir.api.live.Attempt;
import weir.api.live.Receiver;
import weir.api.plugin.Options;
import weir.api.syntax.ColumnDefinition;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** An endpoint that connects to nothing. Options are checked with it, and rows encoded. */
public final class OptionCheckingEndpoint extends DeclaredSourceOrSink {
    public OptionCheckingEndpoint(QueryPlanningEnvironment environment, String name, Options options, Path folder) {
        super(environment, name, options, folder);
    }

    /** Checks the format's options and the columns. The source answers only what is asked before anything is opened. */
    @Override
    public Source receiving(
            String fileName, List<ColumnDefinition.Read> columns, Map<String, Type> offered, Receiver receiver) {
        var unused = format(fileName).decoder(this, new Metadata(columns, offered, clock()).others());
        return new Source() {
            @Override
            public boolean isFinite() {
                return false;
            }

            @Override
            public boolean isPartitioned() {
                return receiver.isPartitioned();
            }

            @Override
            public boolean isPortable() {
                return receiver.recovery() == Receiver.Recovery.BOOKMARK;
            }

            @Override
            public void open(byte @Nullable [] position) {
                throw refusal();
            }

            @Override
            public Records read(int most) {
                throw refusal();
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public void persist(Attempt attempt) {
        throw refusal();
    }

    private IllegalStateException refusal() {
        return new IllegalStateException(name() + " must not connect before it is opened for a query");
    }
}
