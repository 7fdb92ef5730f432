package weir.engine.runtime.source;

import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import weir.api.algebra.Scan;
import weir.api.data.Type;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.SessionAwareEndpoint;
import weir.api.io.Metadata;
import weir.api.io.Source;
import weir.api.live.Attempt;
import weir.api.live.Receiver;
import weir.api.plugin.Options;
import weir.api.syntax.ColumnDefinition;
import weir.engine.planner.endpoint.DeclaredSourceOrSink;
import weir.engine.planner.endpoint.SinkDefinition;
import weir.engine.planner.endpoint.SourceDefinition;
import weir.engine.runtime.context.ClusterTaskAssignment;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.context.SessionQueryResources;
import weir.engine.runtime.live.ConnectionRetryState;
import weir.engine.runtime.live.ReceiverJournalEntry;
import weir.engine.runtime.live.ReceiverSourceAdapter;

/** The endpoint of a source or a sink that is to be opened. It receives messages, and retries a connection. */
public final class RuntimeConnectorEndpoint extends DeclaredSourceOrSink implements SessionAwareEndpoint {
    private final RuntimeEnvironment environment;
    private final boolean liveSink;
    private final ConnectionRetryState retries;
    private RememberedValues rememberedValues = prepared -> {};

    /** What stands behind {@link #remember}. */
    @FunctionalInterface
    public interface RememberedValues {
        void remember(byte[] prepared) throws InterruptedIOException;
    }

    private RuntimeConnectorEndpoint(
            RuntimeEnvironment environment, String name, Options options, Path folder, boolean liveSink) {
        super(environment, name, options, folder);
        this.environment = environment;
        this.liveSink = liveSink;
        retries = new ConnectionRetryState(name, warnings());
    }

    /** @param live whether it is for a live query */
    public static RuntimeConnectorEndpoint of(SinkDefinition sink, RuntimeEnvironment environment, boolean live) {
        return new RuntimeConnectorEndpoint(environment, sink.name(), sink.options(), sink.folder(), live);
    }

    /** The same declaration in no session, for a source or a sink that is driven by hand. */
    public static RuntimeConnectorEndpoint standalone(DeclaredSourceOrSink declared) {
        return new RuntimeConnectorEndpoint(
                new RuntimeEnvironment(declared, SessionQueryResources.ofNoSession()),
                declared.name(),
                declared.options(),
                declared.folder(),
                false);
    }

    /** Makes a scan's source, which touches nothing until it is opened. On a cluster it reads its task's portion alone. */
    public static Source sourceOf(Scan scan, RuntimeEnvironment environment) {
        SourceDefinition definition = SourceDefinition.of(scan);
        Source source = definition.create(
                new RuntimeConnectorEndpoint(
                        environment, definition.name(), definition.options(), definition.folder(), false),
                scan.table());
        environment.assignment().map(ClusterTaskAssignment::portion).ifPresent(source::confine);
        return source;
    }

    @Override
    public List<Query> queries() {
        return environment.statistics().queries();
    }

    @Override
    public List<Job.Intake> intakes() {
        return environment.statistics().intakes();
    }

    @Override
    public boolean isLiveSink() {
        return liveSink;
    }

    public void rememberIn(RememberedValues given) {
        rememberedValues = given;
    }

    @Override
    public void remember(byte[] prepared) throws InterruptedIOException {
        rememberedValues.remember(prepared);
    }

    @Override
    public Source receiving(
            String fileName, List<ColumnDefinition.Read> columns, Map<String, Type> offered, Receiver receiver) {
        return new ReceiverSourceAdapter(
                this,
                format(fileName),
                new Metadata(columns, offered, clock()),
                receiver,
                () -> environment.newJournal(ReceiverJournalEntry.CODEC));
    }

    @Override
    public void persist(Attempt attempt) throws InterruptedIOException {
        try {
            retries.persist(attempt);
        } catch (InterruptedException stopped) {
            throw new InterruptedIOException(name() + " was stopped"
                    + trouble().map(why -> " while " + why).orElse(""));
        }
    }

    /** From now on, an attempt that fails is the last. Any thread may call it. */
    public void giveUp() {
        retries.giveUp();
    }

    /** Why an attempt is being retried, if one is. */
    public Optional<String> trouble() {
        return retries.trouble();
    }
}
