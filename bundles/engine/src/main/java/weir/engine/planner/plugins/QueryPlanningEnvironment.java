package weir.engine.planner.plugins;

import java.time.Clock;
import java.time.ZoneId;
import java.util.Optional;
import java.util.function.Supplier;
import weir.api.plugin.Options;
import weir.api.plugin.Plugin;
import weir.api.plugin.PluginLookup;
import weir.api.plugin.Surroundings;
import weir.api.problem.Place;
import weir.api.problem.Warnings;
import weir.api.syntax.Name;
import weir.engine.planner.secret.SessionSecretRedactor;

/** The plug-ins and the surroundings of a statement or a query. The contexts that plug-ins are given extend it. */
public class QueryPlanningEnvironment implements Surroundings, PluginLookup {
    private final Supplier<PluginRegistrySnapshot> plugins;
    private final Options settings;
    private final ZoneId zone;
    private final Clock clock;
    private final Warnings warnings;
    private final Mode mode;
    private final SessionSecretRedactor secrets;
    private final boolean statesZone;
    private final ScriptFunctions functions;

    /** How its queries run. Sources and sinks check their options by it. */
    public enum Mode {
        /** They end with the process. */
        TRANSIENT,
        /** They may have to go on after a crash, from a data folder or on a cluster. */
        DURABLE,
        /** They only look on, and store nothing. */
        LOOKING_ON
    }

    /** @param plugins gives those of the moment */
    public QueryPlanningEnvironment(
            Supplier<PluginRegistrySnapshot> plugins, Options settings, Clock clock, Warnings warnings, Mode mode) {
        this(plugins, settings, clock, warnings, mode, new SessionSecretRedactor(), false, ScriptFunctions.NONE);
    }

    private QueryPlanningEnvironment(
            Supplier<PluginRegistrySnapshot> plugins,
            Options settings,
            Clock clock,
            Warnings warnings,
            Mode mode,
            SessionSecretRedactor secrets,
            boolean statesZone,
            ScriptFunctions functions) {
        this.plugins = plugins;
        this.settings = settings;
        this.zone = EngineSettings.zone(settings);
        this.clock = clock;
        this.warnings = warnings;
        this.mode = mode;
        this.secrets = secrets;
        this.statesZone = statesZone;
        this.functions = functions;
    }

    protected QueryPlanningEnvironment(QueryPlanningEnvironment other) {
        this(
                other.plugins,
                other.settings,
                other.clock,
                other.warnings,
                other.mode,
                other.secrets,
                other.statesZone,
                other.functions);
    }

    /** The same with further settings, over which its own win. */
    public final QueryPlanningEnvironment under(Options weaker) {
        Options all = weaker;
        for (Options.Entry own : settings.entries()) {
            all = all.with(own);
        }
        return with(all);
    }

    /** The same with other settings. */
    public final QueryPlanningEnvironment with(Options others) {
        return new QueryPlanningEnvironment(plugins, others, clock, warnings, mode, secrets, statesZone, functions);
    }

    /** The same, but that its warnings reach nobody. */
    public final QueryPlanningEnvironment quiet() {
        return new QueryPlanningEnvironment(
                plugins, settings, clock, (topic, message) -> {}, mode, secrets, statesZone, functions);
    }

    /** The same in another time zone. */
    public final QueryPlanningEnvironment inZone(String id) {
        return zone.getId().equals(id)
                ? this
                : with(settings.with(
                        new Options.Entry(EngineSettings.TIME_ZONE.name(), Place.NOWHERE, id, Place.NOWHERE)));
    }

    /** The same for binding a part of a query that runs in another zone, so that the plan must state this one. */
    public final QueryPlanningEnvironment statingZone() {
        return new QueryPlanningEnvironment(plugins, settings, clock, warnings, mode, secrets, true, functions);
    }

    /** The same with other functions that scripts have defined. */
    public final QueryPlanningEnvironment seeing(ScriptFunctions others) {
        return new QueryPlanningEnvironment(plugins, settings, clock, warnings, mode, secrets, statesZone, others);
    }

    public final ScriptFunctions functions() {
        return functions;
    }

    public final boolean statesZone() {
        return statesZone;
    }

    /** The same for a session that has come to know these. */
    public final QueryPlanningEnvironment hiding(SessionSecretRedactor known) {
        return new QueryPlanningEnvironment(plugins, settings, clock, warnings, mode, known, statesZone, functions);
    }

    public final SessionSecretRedactor secrets() {
        return secrets;
    }

    /** The same with another taker of its warnings. */
    public final QueryPlanningEnvironment warning(Warnings taker) {
        return new QueryPlanningEnvironment(plugins, settings, clock, taker, mode, secrets, statesZone, functions);
    }

    public final PluginRegistrySnapshot plugins() {
        return plugins.get();
    }

    @Override
    public final <P extends Plugin> Optional<P> findPlugin(Class<P> type, String name) {
        return plugins().find(ExtensionPoint.of(type), name);
    }

    @Override
    public final <P extends Plugin> P requirePlugin(Class<P> type, String name, Place place) {
        return plugins().named(ExtensionPoint.of(type), new Name(name, place));
    }

    public final PluginsUsedByQuery newPlugins() {
        return new PluginsUsedByQuery(plugins);
    }

    public final QueryPlanningEnvironment noting(PluginsUsedByQuery usedPlugins) {
        return new QueryPlanningEnvironment(
                usedPlugins::plugins, settings, clock, warnings, mode, secrets, statesZone, functions);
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

    /** The same for queries that only look on. */
    public final QueryPlanningEnvironment lookingOn() {
        return new QueryPlanningEnvironment(
                plugins, settings, clock, warnings, Mode.LOOKING_ON, secrets, statesZone, functions);
    }

    public final boolean isDurable() {
        return mode == Mode.DURABLE;
    }

    public final boolean looksOn() {
        return mode == Mode.LOOKING_ON;
    }
}
