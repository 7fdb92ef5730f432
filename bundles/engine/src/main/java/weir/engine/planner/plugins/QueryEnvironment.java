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
import weir.engine.runtime.store.SpillingQueue;
import weir.engine.runtime.store.HeapBudget;
import weir.engine.runtime.store.Journal;
import weir.engine.runtime.store.TemporarySpillFiles;
import weir.engine.runtime.store.SessionDataFolder;

/** The plug-ins and the surroundings of a statement or a query. The contexts that plug-ins are given extend it. */
public class QueryEnvironment implements Surroundings {
    private final Supplier<PluginSnapshot> plugins;
    private final Options settings;
    private final ZoneId zone;
    private final Clock clock;
    private final Warnings warnings;

    private final @Nullable SessionDataFolder store;
    private final HeapBudget heap;
    private final SessionStatistics census;
    private final @Nullable String journal;
    private final boolean looksOn;
    private final @Nullable TaskAssignment berth;
    private final SessionSecrets secrets;
    private final boolean statesZone;

    /**
     * @param plugins gives those of the moment
     * @param store the session's data folder, if it has one
     */
    public QueryEnvironment(
            Supplier<PluginSnapshot> plugins,
            Options settings,
            Clock clock,
            Warnings warnings,
            @Nullable SessionDataFolder store,
            HeapBudget heap,
            SessionStatistics census) {
        this(plugins, settings, clock, warnings, store, heap, census, null, false, null, new SessionSecrets(), false);
    }

    private QueryEnvironment(
            Supplier<PluginSnapshot> plugins,
            Options settings,
            Clock clock,
            Warnings warnings,
            @Nullable SessionDataFolder store,
            HeapBudget heap,
            SessionStatistics census,
            @Nullable String journal,
            boolean looksOn,
            @Nullable TaskAssignment berth,
            SessionSecrets secrets,
            boolean statesZone) {
        this.secrets = secrets;
        this.statesZone = statesZone;
        this.looksOn = looksOn;
        this.berth = berth;
        this.store = store;
        this.heap = heap;
        this.census = census;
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
                other.store,
                other.heap,
                other.census,
                other.journal,
                other.looksOn,
                other.berth,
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
                plugins, others, clock, warnings, store, heap, census, journal, looksOn, berth, secrets, statesZone);
    }

    /** The same, but that its warnings reach nobody. */
    public final QueryEnvironment quiet() {
        return new QueryEnvironment(
                plugins,
                settings,
                clock,
                (topic, message) -> {},
                store,
                heap,
                census,
                journal,
                looksOn,
                berth,
                secrets,
                statesZone);
    }

    /** The same in another time zone. */
    public final QueryEnvironment inZone(String id) {
        return zone.getId().equals(id)
                ? this
                : with(settings.with(new Options.Entry(EngineSettings.TIME_ZONE.name(), Place.NOWHERE, id, Place.NOWHERE)));
    }

    /** The same for binding a part of a query that runs in another zone, so that the plan must state this one. */
    public final QueryEnvironment statingZone() {
        return new QueryEnvironment(
                plugins, settings, clock, warnings, store, heap, census, journal, looksOn, berth, secrets, true);
    }

    public final boolean statesZone() {
        return statesZone;
    }

    /** The same for a session that has come to know these. */
    public final QueryEnvironment hiding(SessionSecrets known) {
        return new QueryEnvironment(
                plugins, settings, clock, warnings, store, heap, census, journal, looksOn, berth, known, statesZone);
    }

    public final SessionSecrets secrets() {
        return secrets;
    }

    /** The same with another taker of its warnings. */
    public final QueryEnvironment warning(Warnings taker) {
        return new QueryEnvironment(
                plugins, settings, clock, taker, store, heap, census, journal, looksOn, berth, secrets, statesZone);
    }

    /** The same for a live stream, whose journal would be the attachment of this name. */
    public final QueryEnvironment withJournal(String attachment) {
        return new QueryEnvironment(
                plugins,
                settings,
                clock,
                warnings,
                store,
                heap,
                census,
                attachment,
                looksOn,
                berth,
                secrets,
                statesZone);
    }

    /** The same for queries that only look on. They store nothing. */
    public final QueryEnvironment lookingOn() {
        return new QueryEnvironment(
                plugins, settings, clock, warnings, null, heap, census, null, true, berth, secrets, statesZone);
    }

    /** The same for a task on a cluster. */
    public final QueryEnvironment at(TaskAssignment place) {
        return new QueryEnvironment(
                plugins, settings, clock, warnings, store, heap, census, journal, looksOn, place, secrets, statesZone);
    }

    public final Optional<TaskAssignment> berth() {
        return Optional.ofNullable(berth);
    }

    /** Whether what runs in it may have to go on after a crash. */
    public final boolean isDurable() {
        return store != null || berth != null;
    }

    public final boolean looksOn() {
        return looksOn;
    }

    public final SessionStatistics census() {
        return census;
    }

    public final Optional<SessionDataFolder> store() {
        return Optional.ofNullable(store);
    }

    /** With a data folder, waits a little until what has been done so far would outlast a crash. */
    public final void awaitCheckpoint() {
        if (store != null) {
            store.demand().awaitNext();
        }
    }

    public final Optional<Journal> newJournal() {
        return store == null || journal == null
                ? Optional.empty()
                : Optional.of(new Journal(store.attachments(), journal));
    }

    public final HeapBudget heap() {
        return heap;
    }

    /** @param onLost is told why a part of it cannot be read back, and of how many rows */
    public final <T> SpillingQueue<T> newBacklog(SpillingQueue.Codec<T> codec, ObjLongConsumer<String> onLost) {
        return new SpillingQueue<>(
                codec,
                store != null ? store.attachments() : new TemporarySpillFiles(Path.of(settings.text(EngineSettings.SPOOL_FOLDER))),
                settings.size(EngineSettings.SPOOL_MEMORY),
                heap,
                onLost);
    }

    public final PluginSnapshot plugins() {
        return plugins.get();
    }

    public final UsedPlugins newUsage() {
        return new UsedPlugins(plugins);
    }

    public final QueryEnvironment noting(UsedPlugins usage) {
        return new QueryEnvironment(
                usage::plugins,
                settings,
                clock,
                warnings,
                store,
                heap,
                census,
                journal,
                looksOn,
                berth,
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
