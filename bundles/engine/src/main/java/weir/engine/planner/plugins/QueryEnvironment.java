package weir.engine.planner.plugins;

import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneId;
import java.util.Optional;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.api.plugin.Options;
import weir.api.plugin.Surroundings;
import weir.api.problem.Place;
import weir.api.problem.Warnings;
import weir.engine.planner.secret.SessionSecrets;
import weir.engine.runtime.stats.SessionStatistics;
import weir.engine.runtime.store.HeapBudget;
import weir.engine.runtime.store.Journal;
import weir.engine.runtime.store.SessionDataFolder;
import weir.engine.runtime.store.SpillingQueue;
import weir.engine.runtime.store.TemporarySpillFiles;

/** The plug-ins and the surroundings of a statement or a query. The contexts that plug-ins are given extend it. */
public class QueryEnvironment implements Surroundings {
    private final Supplier<PluginSnapshot> plugins;
    private final Options settings;
    private final ZoneId zone;
    private final Clock clock;
    private final Warnings warnings;

    private final @Nullable SessionDataFolder dataFolder;
    private final HeapBudget heap;
    private final SessionStatistics statistics;
    private final @Nullable String journal;
    private final boolean looksOn;
    private final @Nullable TaskAssignment assignment;
    private final SessionSecrets secrets;
    private final boolean statesZone;

    /**
     * @param plugins gives those of the moment
     * @param dataFolder the session's data folder, if it has one
     */
    public QueryEnvironment(
            Supplier<PluginSnapshot> plugins,
            Options settings,
            Clock clock,
            Warnings warnings,
            @Nullable SessionDataFolder dataFolder,
            HeapBudget heap,
            SessionStatistics statistics) {
        this(
                plugins,
                settings,
                clock,
                warnings,
                dataFolder,
                heap,
                statistics,
                null,
                false,
                null,
                new SessionSecrets(),
                false);
    }

    private QueryEnvironment(
            Supplier<PluginSnapshot> plugins,
            Options settings,
            Clock clock,
            Warnings warnings,
            @Nullable SessionDataFolder dataFolder,
            HeapBudget heap,
            SessionStatistics statistics,
            @Nullable String journal,
            boolean looksOn,
            @Nullable TaskAssignment assignment,
            SessionSecrets secrets,
            boolean statesZone) {
        this.secrets = secrets;
        this.statesZone = statesZone;
        this.looksOn = looksOn;
        this.assignment = assignment;
        this.dataFolder = dataFolder;
        this.heap = heap;
        this.statistics = statistics;
        this.journal = journal;
        this.plugins = plugins;
        this.settings = settings;
        this.zone = EngineSettings.zone(settings);
        this.clock = clock;
        this.warnings = warnings;
    }

    protected QueryEnvironment(QueryEnvironment other) {
        this(
                other.plugins,
                other.settings,
                other.clock,
                other.warnings,
                other.dataFolder,
                other.heap,
                other.statistics,
                other.journal,
                other.looksOn,
                other.assignment,
                other.secrets,
                other.statesZone);
    }

    /** The same with further settings, over which its own win. */
    public final QueryEnvironment under(Options weaker) {
        Options all = weaker;
        for (Options.Entry own : settings.entries()) {
            all = all.with(own);
        }
        return with(all);
    }

    /** The same with other settings. */
    public final QueryEnvironment with(Options others) {
        return new QueryEnvironment(
                plugins,
                others,
                clock,
                warnings,
                dataFolder,
                heap,
                statistics,
                journal,
                looksOn,
                assignment,
                secrets,
                statesZone);
    }

    /** The same, but that its warnings reach nobody. */
    public final QueryEnvironment quiet() {
        return new QueryEnvironment(
                plugins,
                settings,
                clock,
                (topic, message) -> {},
                dataFolder,
                heap,
                statistics,
                journal,
                looksOn,
                assignment,
                secrets,
                statesZone);
    }

    /** The same in another time zone. */
    public final QueryEnvironment inZone(String id) {
        return zone.getId().equals(id)
                ? this
                : with(settings.with(
                        new Options.Entry(EngineSettings.TIME_ZONE.name(), Place.NOWHERE, id, Place.NOWHERE)));
    }

    /** The same for binding a part of a query that runs in another zone, so that the plan must state this one. */
    public final QueryEnvironment statingZone() {
        return new QueryEnvironment(
                plugins,
                settings,
                clock,
                warnings,
                dataFolder,
                heap,
                statistics,
                journal,
                looksOn,
                assignment,
                secrets,
                true);
    }

    public final boolean statesZone() {
        return statesZone;
    }

    /** The same for a session that has come to know these. */
    public final QueryEnvironment hiding(SessionSecrets known) {
        return new QueryEnvironment(
                plugins,
                settings,
                clock,
                warnings,
                dataFolder,
                heap,
                statistics,
                journal,
                looksOn,
                assignment,
                known,
                statesZone);
    }

    public final SessionSecrets secrets() {
        return secrets;
    }

    /** The same with another taker of its warnings. */
    public final QueryEnvironment warning(Warnings taker) {
        return new QueryEnvironment(
                plugins,
                settings,
                clock,
                taker,
                dataFolder,
                heap,
                statistics,
                journal,
                looksOn,
                assignment,
                secrets,
                statesZone);
    }

    /** The same for a live stream, whose journal would be the attachment of this name. */
    public final QueryEnvironment withJournal(String attachment) {
        return new QueryEnvironment(
                plugins,
                settings,
                clock,
                warnings,
                dataFolder,
                heap,
                statistics,
                attachment,
                looksOn,
                assignment,
                secrets,
                statesZone);
    }

    /** The same for queries that only look on. They store nothing. */
    public final QueryEnvironment lookingOn() {
        return new QueryEnvironment(
                plugins,
                settings,
                clock,
                warnings,
                null,
                heap,
                statistics,
                null,
                true,
                assignment,
                secrets,
                statesZone);
    }

    /** The same for a task on a cluster. */
    public final QueryEnvironment at(TaskAssignment place) {
        return new QueryEnvironment(
                plugins,
                settings,
                clock,
                warnings,
                dataFolder,
                heap,
                statistics,
                journal,
                looksOn,
                place,
                secrets,
                statesZone);
    }

    public final Optional<TaskAssignment> assignment() {
        return Optional.ofNullable(assignment);
    }

    /** Whether what runs in it may have to go on after a crash. */
    public final boolean isDurable() {
        return dataFolder != null || assignment != null;
    }

    public final boolean looksOn() {
        return looksOn;
    }

    public final SessionStatistics statistics() {
        return statistics;
    }

    public final Optional<SessionDataFolder> dataFolder() {
        return Optional.ofNullable(dataFolder);
    }

    /** With a data folder, waits a little until what has been done so far would outlast a crash. */
    public final void awaitCheckpoint() {
        if (dataFolder != null) {
            dataFolder.requests().awaitNext();
        }
    }

    public final Optional<Journal> newJournal() {
        return dataFolder == null || journal == null
                ? Optional.empty()
                : Optional.of(new Journal(dataFolder.attachments(), journal));
    }

    public final HeapBudget heap() {
        return heap;
    }

    /** @param onLost is told why a part of it cannot be read back, and of how many rows */
    public final <T> SpillingQueue<T> newQueue(SpillingQueue.ElementCodec<T> codec, ObjLongConsumer<String> onLost) {
        return new SpillingQueue<>(
                codec,
                dataFolder != null
                        ? dataFolder.attachments()
                        : new TemporarySpillFiles(Path.of(settings.text(EngineSettings.SPOOL_FOLDER))),
                settings.size(EngineSettings.SPOOL_MEMORY),
                heap,
                onLost);
    }

    public final PluginSnapshot plugins() {
        return plugins.get();
    }

    public final UsedPlugins newPlugins() {
        return new UsedPlugins(plugins);
    }

    public final QueryEnvironment noting(UsedPlugins usedPlugins) {
        return new QueryEnvironment(
                usedPlugins::plugins,
                settings,
                clock,
                warnings,
                dataFolder,
                heap,
                statistics,
                journal,
                looksOn,
                assignment,
                secrets,
                statesZone);
    }

    public final int batchSize() {
        return (int) settings.integer(EngineSettings.BATCH_SIZE);
    }

    @Override
    public final Options settings() {
        return settings;
    }

    @Override
    public final ZoneId zone() {
        return zone;
    }

    @Override
    public final Clock clock() {
        return clock;
    }

    @Override
    public final Warnings warnings() {
        return warnings;
    }
}
