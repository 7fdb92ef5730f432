package weir.engine.runtime.context;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weir.engine.planner.plugins.EngineSettings;
import weir.engine.planner.plugins.QueryEnvironment;
import weir.engine.runtime.log.Log;
import weir.engine.runtime.log.LogCodec;
import weir.engine.runtime.log.SegmentFolder;
import weir.engine.runtime.log.WriteAheadLog;
import weir.engine.runtime.store.HeapBudget;
import weir.engine.runtime.store.SessionDataFolder;
import weir.engine.runtime.store.StateFiles;

/** The environment that a query was planned in, with what it needs to run. */
public class RuntimeEnvironment extends QueryEnvironment {
    private final SessionResources resources;
    private final @Nullable String journal;
    private final @Nullable ClusterTaskAssignment assignment;

    public RuntimeEnvironment(QueryEnvironment planned, SessionResources resources) {
        this(planned, resources, null, null);
    }

    protected RuntimeEnvironment(RuntimeEnvironment other) {
        this(other, other.resources, other.journal, other.assignment);
    }

    private RuntimeEnvironment(
            QueryEnvironment planned,
            SessionResources resources,
            @Nullable String journal,
            @Nullable ClusterTaskAssignment assignment) {
        super(planned);
        this.resources = resources;
        this.journal = journal;
        this.assignment = assignment;
    }

    /** The same resources under other plug-ins, settings or warnings. */
    public final RuntimeEnvironment over(QueryEnvironment planned) {
        return new RuntimeEnvironment(planned, resources, journal, assignment);
    }

    /** The same for a live stream, whose journal would be the attachment of this name. */
    public final RuntimeEnvironment withJournal(String attachment) {
        return new RuntimeEnvironment(this, resources, attachment, assignment);
    }

    /** The same for a task on a cluster. */
    public final RuntimeEnvironment at(ClusterTaskAssignment place) {
        return new RuntimeEnvironment(this, resources, journal, place);
    }

    public final Optional<ClusterTaskAssignment> assignment() {
        return Optional.ofNullable(assignment);
    }

    public final SessionResources resources() {
        return resources;
    }

    public final SessionStatistics statistics() {
        return resources.statistics();
    }

    public final HeapBudget heap() {
        return resources.heap();
    }

    /** Queries that only look on have none. */
    public final Optional<SessionDataFolder> dataFolder() {
        return looksOn() ? Optional.empty() : Optional.ofNullable(resources.dataFolder());
    }

    /** Where state that does not fit in the heap is kept. A task on a cluster has no such place, since it is saved whole. */
    public final Optional<StateFiles> stateFiles() {
        return assignment != null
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
        SegmentFolder folder = dataFolder != null
                ? new SegmentFolder.Attached(dataFolder.attachments())
                : new SegmentFolder.Temporary(Path.of(settings().text(EngineSettings.SPOOL_FOLDER)));
        return new Log<>(codec, folder, settings().size(EngineSettings.SPOOL_MEMORY), heap());
    }
}
