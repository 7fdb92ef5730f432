package weir.engine.runtime.context;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.Place;
import weir.engine.planner.plugins.EngineSettings;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.runtime.log.Log;
import weir.engine.runtime.log.LogCodec;
import weir.engine.runtime.log.LogSegmentFolder;
import weir.engine.runtime.log.WriteAheadLog;
import weir.engine.runtime.store.HeapBudget;
import weir.engine.runtime.store.SessionDataFolder;
import weir.engine.runtime.store.StateFiles;

/** The environment that a query was planned in, with what it needs to run. */
public class RuntimeEnvironment extends QueryPlanningEnvironment {
    private final SessionQueryResources resources;
    private final @Nullable String journal;
    private final @Nullable ClusterTaskAssignment assignment;
    private final boolean savedWhole;

    public RuntimeEnvironment(QueryPlanningEnvironment planned, SessionQueryResources resources) {
        this(planned, resources, null, null, false);
    }

    protected RuntimeEnvironment(RuntimeEnvironment other) {
        this(other, other.resources, other.journal, other.assignment, other.savedWhole);
    }

    private RuntimeEnvironment(
            QueryPlanningEnvironment planned,
            SessionQueryResources resources,
            @Nullable String journal,
            @Nullable ClusterTaskAssignment assignment,
            boolean savedWhole) {
        super(planned);
        this.savedWhole = savedWhole;
        this.resources = resources;
        this.journal = journal;
        this.assignment = assignment;
    }

    /** The same resources under other plug-ins, settings or warnings. */
    public final RuntimeEnvironment over(QueryPlanningEnvironment planned) {
        return new RuntimeEnvironment(planned, resources, journal, assignment, savedWhole);
    }

    /** The same for a live stream, whose journal would be the attachment of this name. */
    public final RuntimeEnvironment withJournal(String attachment) {
        return new RuntimeEnvironment(this, resources, attachment, assignment, savedWhole);
    }

    /** The same for a task on a cluster. */
    public final RuntimeEnvironment at(ClusterTaskAssignment place) {
        return new RuntimeEnvironment(this, resources, journal, place, true);
    }

    /** The same for a nested graph, whose state is saved whole, and whose batches have one size whatever is set. */
    public final RuntimeEnvironment nested() {
        Parameter size = EngineSettings.BATCH_SIZE;
        Options.Entry usual =
                new Options.Entry(size.name(), Place.NOWHERE, Long.toString(Options.NONE.integer(size)), Place.NOWHERE);
        return new RuntimeEnvironment(with(settings().with(usual)), resources, journal, assignment, true);
    }

    public final Optional<ClusterTaskAssignment> assignment() {
        return Optional.ofNullable(assignment);
    }

    public final SessionQueryResources resources() {
        return resources;
    }

    public final RunningSessionView statistics() {
        return resources.statistics();
    }

    public final HeapBudget heap() {
        return resources.heap();
    }

    /** Queries that only look on have none. */
    public final Optional<SessionDataFolder> dataFolder() {
        return looksOn() ? Optional.empty() : Optional.ofNullable(resources.dataFolder());
    }

    /** Where state that does not fit in the heap is kept. A task on a cluster and a nested graph have no such place, since they are saved whole. */
    public final Optional<StateFiles> stateFiles() {
        return savedWhole
                ? Optional.empty()
                : Optional.of(dataFolder()
                        .map(SessionDataFolder::stateFiles)
                        .orElseGet(() -> StateFiles.temporary(Path.of(settings().text(EngineSettings.SPOOL_FOLDER)))));
    }

    /** With a data folder, waits a little until what has been done so far would outlast a crash. */
    public final void awaitCheckpoint() {
        dataFolder().ifPresent(folder -> folder.requests().awaitNext());
    }

    public final <T> Optional<WriteAheadLog<T>> newJournal(LogCodec<T> codec) {
        return journal == null
                ? Optional.empty()
                : dataFolder().map(folder -> new WriteAheadLog<>(codec, folder.attachments(), journal));
    }

    /** One that spills to the data folder, if there is one. */
    public final <T> Log<T> newLog(LogCodec<T> codec) {
        SessionDataFolder dataFolder = dataFolder().orElse(null);
        LogSegmentFolder folder = dataFolder != null
                ? new LogSegmentFolder.Attached(dataFolder.attachments())
                : new LogSegmentFolder.Temporary(Path.of(settings().text(EngineSettings.SPOOL_FOLDER)));
        return new Log<>(codec, folder, settings().size(EngineSettings.SPOOL_MEMORY), heap());
    }
}
