package weir.engine.runtime.sink;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weir.api.io.Sink;
import weir.engine.planner.endpoint.SinkDefinition;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.PluginReference;
import weir.engine.runtime.context.PluginDependencyTracker;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.source.RuntimeConnectorEndpoint;

/** The sink of one definition, which is made anew after a failure, for other columns, and when its plug-ins are swapped. */
public final class SinkConnection {
    private final SinkDefinition definition;
    private final RuntimeEnvironment environment;
    private final boolean live;
    private final PluginDependencyTracker binding;
    private volatile @Nullable SinkWithEndpoint createdSink;
    private volatile boolean givenUp;
    private volatile boolean recalled;

    private record SinkWithEndpoint(Sink sink, RuntimeConnectorEndpoint endpoint) {}

    /** @param live whether it is for a live query */
    public SinkConnection(SinkDefinition definition, RuntimeEnvironment environment, boolean live) {
        this.definition = definition;
        this.environment = environment;
        this.live = live;
        binding = new PluginDependencyTracker(
                environment, List.of(new PluginReference(ExtensionPoint.TRANSPORT, definition.transport())));
    }

    public SinkDefinition definition() {
        return definition;
    }

    public PluginDependencyTracker binding() {
        return binding;
    }

    public boolean isLive() {
        return live;
    }

    /** Why it waits for its connection, if it does. Any thread may ask. */
    public Optional<String> trouble() {
        return Optional.ofNullable(createdSink)
                .flatMap(sink -> sink.endpoint().trouble())
                .map(why -> definition.name() + " is " + why);
    }

    /** From now on, it does not wait for a server that is down. Any thread may call it. */
    public void giveUp() {
        givenUp = true;
        Optional.ofNullable(createdSink).ifPresent(sink -> sink.endpoint().giveUp());
    }

    public boolean isGivenUp() {
        return givenUp;
    }

    /** Another is to take its place, so it is given no more rows. Any thread may call it. */
    public void recall() {
        recalled = true;
        giveUp();
    }

    public boolean isRecalled() {
        return recalled;
    }

    /** Closes the sink, and makes a new one if its plug-ins are there. */
    public boolean remake(SinkColumns columns) throws IOException {
        close();
        createdSink = binding.make(noting -> create(noting, columns)).orElse(null);
        if (givenUp) {
            giveUp();
        }
        return isMade();
    }

    private SinkWithEndpoint create(RuntimeEnvironment noting, SinkColumns columns) {
        var endpoint = RuntimeConnectorEndpoint.of(definition, noting, live);
        SinkDefinition.CreatedSink made = definition.create(endpoint, columns.schema(), columns.revises());
        return new SinkWithEndpoint(ConvertingSink.of(made, columns.schema(), columns.revises()), endpoint);
    }

    public boolean isMade() {
        return createdSink != null;
    }

    public Sink sink() {
        return requireNonNull(createdSink).sink();
    }

    public void close() throws IOException {
        SinkWithEndpoint open = createdSink;
        createdSink = null;
        binding.release("");
        if (open != null) {
            open.sink().close();
        }
    }

    /** Closes a sink that has failed already, or is of no more use. */
    public void abandon() {
        try {
            close();
        } catch (IOException | RuntimeException unneeded) {
            // What it has committed stands, and the next one recovers from there.
        }
    }

    RuntimeConnectorEndpoint endpoint() {
        return requireNonNull(createdSink).endpoint();
    }

    RuntimeEnvironment environment() {
        return environment;
    }
}
