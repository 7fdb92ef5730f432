package weir.engine.runtime.graph;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.operator.Losses;
import weir.api.operator.Output;
import weir.api.plan.CommonParameters;
import weir.api.plan.Plan;
import weir.api.problem.RunException;
import weir.engine.runtime.context.FailureMessages;
import weir.engine.runtime.context.PluginDependencyTracker;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.query.GraphNodeOwner;
import weir.engine.runtime.subscription.ConsistentStreamSnapshot;

/** A place in the graph that gives rows. It works for as long as a query that reads it runs. */
public abstract class GraphNode implements Output {
    private final Plan plan;
    private final RuntimeEnvironment environment;
    private final int batchSize;
    private final boolean alwaysAwaited;
    private final List<Output> readers = new ArrayList<>();
    private final Set<GraphNodeOwner> queries = new LinkedHashSet<>();
    private boolean active = true;
    private long weighed;
    private int lossMoment;
    private final AtomicLong given = new AtomicLong();

    GraphNode(Plan plan, RuntimeEnvironment environment) {
        this.plan = plan;
        this.environment = environment;
        batchSize = environment.batchSize();
        alwaysAwaited = !plan.parameters().flag(CommonParameters.UNAWAITED);
    }

    /** The plug-ins behind it. Any thread may ask. */
    abstract PluginDependencyTracker binding();

    /** Changes over to the plug-ins that are now on offer. */
    abstract void swapPlugins();

    /** No later row of it is earlier than this. */
    public abstract long watermark();

    /** Once it has been through a {@link InterleavedSourceBatches}, its watermark after each moment of that. Else null. */
    long @Nullable [] marks() {
        return null;
    }

    /** The rows that it gives, with the moments that they belong to. */
    Batch withMoments(Batch rows) {
        return rows;
    }

    /** In a {@link InterleavedSourceBatches}, the moment of the losses that it is giving. */
    final int lossMoment() {
        return lossMoment;
    }

    final void setLossMoment(int moment) {
        lossMoment = moment;
    }

    /** Whether all that it reads is live, and has had nothing more since any source last gave something. */
    public abstract boolean isCaughtUp();

    /** Whether its readers must wait for its watermark. */
    final boolean isAwaited() {
        return alwaysAwaited || !isCaughtUp();
    }

    final boolean isAlwaysAwaited() {
        return alwaysAwaited;
    }

    /** An estimate of the heap that its state holds, in bytes. */
    abstract long footprint();

    /** Its {@link #footprint}, which it also enters in the engine's total. */
    final long weigh() {
        long bytes = active ? footprint() : 0;
        long own = bytes == 0 ? 0 : bytes / sharers();
        if (own != weighed) {
            environment.heap().countState(own - weighed);
            weighed = own;
        }
        return bytes;
    }

    /** Moves what it can of its state to disk, if that has grown by more than so many bytes since it last did. */
    void spill(long leastGrowth) {}

    /** How many nodes report the same state. */
    int sharers() {
        return 1;
    }

    /** What a message calls it. */
    abstract String title();

    /** Its state, between two batches. If that cannot be had, its queries fail. */
    abstract SavedGraphNode save(ConsistentStreamSnapshot snapshot);

    /** It is called before anything is opened. */
    abstract void restore(SavedGraphNode saved);

    /** Lets go of all that it holds. */
    abstract void release();

    final Plan plan() {
        return plan;
    }

    public final RuntimeEnvironment environment() {
        return environment;
    }

    /** Any thread may ask. */
    public final long given() {
        return given.get();
    }

    final String queryNames() {
        return queries.stream().map(GraphNodeOwner::name).collect(Collectors.joining(", "));
    }

    final void removeReader(Output reader) {
        readers.remove(reader);
    }

    final int batchSize() {
        return batchSize;
    }

    public final void addReader(Output reader) {
        readers.add(reader);
    }

    final Set<GraphNodeOwner> queries() {
        return queries;
    }

    public final boolean isActive() {
        return active;
    }

    final void retireIfUnread() {
        if (active && queries.stream().noneMatch(GraphNodeOwner::isRunning)) {
            active = false;
            release();
            var unused = weigh();
        }
    }

    /** Fails the queries that read it. Its state goes first, since memory may be what ran out. */
    final void fail(Throwable cause) {
        active = false;
        release();
        var unused = weigh();
        RunException failure = FailureMessages.explain(cause, title());
        queries.forEach(query -> query.fail(failure));
    }

    @Override
    public final void emit(Batch unplaced) {
        Batch rows = withMoments(unplaced);
        given.setRelease(given.getPlain() + rows.size());
        for (int from = 0; from < rows.size(); from += batchSize) {
            if (!isWanted()) {
                // Nobody wants the rest of what may be a very large output.
                throw new CancellationException();
            }
            Batch piece = rows.slice(from, Math.min(rows.size(), from + batchSize));
            for (Output reader : readers) {
                reader.emit(piece);
            }
        }
    }

    private boolean isWanted() {
        for (GraphNodeOwner query : queries) {
            if (query.isWanted()) {
                return true;
            }
        }
        return false;
    }

    @Override
    public final void lose(Losses losses) {
        for (Output reader : readers) {
            reader.lose(losses);
        }
    }
}
