package weir.engine.planner.plugins;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.engine.Engine;
import weir.api.load.SheddingDeclarationKind;
import weir.api.operator.OperatorKind;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.plugin.Plugin;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;

/** The plug-ins of one moment, by extension point and name. */
public final class PluginRegistrySnapshot {
    /** For each extension point's word, the offers under each name, the winner first. */
    private final Map<String, Map<String, List<RegisteredPlugin>>> plugins;

    private final @Nullable PluginsUsedByQuery usedPlugins;

    /** The step, if any, for which the kinds of operator that decline it are passed over. */
    private final @Nullable Plan step;

    /** @param service the same number for all the plug-ins of one service */
    record RegisteredPlugin(
            ExtensionPoint<?> point, Plugin plugin, Description description, String bundle, int ranking, long service) {
        @SuppressWarnings("ReferenceEquality")
        boolean isSame(RegisteredPlugin other) {
            return plugin == other.plugin;
        }
    }

    private PluginRegistrySnapshot(
            Map<String, Map<String, List<RegisteredPlugin>>> plugins,
            @Nullable PluginsUsedByQuery usedPlugins,
            @Nullable Plan step) {
        this.step = step;
        this.plugins = plugins;
        this.usedPlugins = usedPlugins;
    }

    PluginRegistrySnapshot(List<RegisteredPlugin> all) {
        plugins = new TreeMap<>();
        usedPlugins = null;
        step = null;
        all.stream()
                .sorted(Comparator.comparingInt(RegisteredPlugin::ranking).reversed())
                .forEach(registeredPlugin -> plugins.computeIfAbsent(
                                registeredPlugin.point.word(), word -> new TreeMap<>(String.CASE_INSENSITIVE_ORDER))
                        .computeIfAbsent(registeredPlugin.description.name(), name -> new ArrayList<>())
                        .add(registeredPlugin));
    }

    public <P extends Plugin> Optional<P> find(ExtensionPoint<P> point, String name) {
        return winner(point, name)
                .map(RegisteredPlugin::plugin)
                .filter(point.type()::isInstance)
                .map(point.type()::cast);
    }

    /** The same without the kinds of operator that decline a step. What is looked up in it is not noted as used. */
    public PluginRegistrySnapshot forStep(Plan other) {
        return new PluginRegistrySnapshot(plugins, null, other);
    }

    /** The kind that runs a step: of those with its name that accept it, the highest in ranking. */
    public Optional<OperatorKind> operatorFor(Plan other) {
        return forStep(other).find(ExtensionPoint.OPERATOR, other.kind());
    }

    /** The plug-in that a user named. */
    public <P extends Plugin> P named(ExtensionPoint<P> point, Name name) {
        return find(point, name.text()).orElseThrow(() -> unknown(point.word(), name, names(point)));
    }

    /** The plug-in that a plan names. */
    public <P extends Plugin> P required(ExtensionPoint<P> point, String name) {
        return named(point, new Name(name, Place.NOWHERE));
    }

    /** The plug-in behind CREATE SHEDDING, and behind a shedder that is called in FROM. */
    public SheddingDeclarationKind shedding(Place place) {
        return named(ExtensionPoint.of(SheddingDeclarationKind.class), new Name(SheddingDeclarationKind.NAME, place));
    }

    /** Empty while no bundle offers shedding. */
    public Optional<SheddingDeclarationKind> findShedding() {
        return find(ExtensionPoint.of(SheddingDeclarationKind.class), SheddingDeclarationKind.NAME);
    }

    /** The winners, in the order of their names. */
    public <P extends Plugin> List<P> all(ExtensionPoint<P> point) {
        return at(point).values().stream()
                .map(rivals -> point.type().cast(rivals.get(0).plugin))
                .toList();
    }

    public Set<String> names(ExtensionPoint<?> point) {
        return at(point).keySet();
    }

    public String bundleOf(ExtensionPoint<?> point, String name) {
        return winner(point, name).map(RegisteredPlugin::bundle).orElse("missing");
    }

    /** The settings that the plug-ins read. */
    public List<Parameter> settings() {
        return everyPlugin()
                .flatMap(registeredPlugin -> registeredPlugin.description.settings().stream())
                .distinct()
                .toList();
    }

    @SuppressWarnings("ReferenceEquality") // One plug-in may be offered twice.
    public List<Engine.Installed> installed() {
        return everyPlugin()
                .map(registeredPlugin -> new Engine.Installed(
                        registeredPlugin.point.word(),
                        registeredPlugin.description,
                        registeredPlugin.bundle,
                        registeredPlugin.ranking,
                        winner(registeredPlugin.point, registeredPlugin.description.name())
                                        .orElseThrow()
                                != registeredPlugin))
                .toList();
    }

    /** The error for a name that nothing answers to. It names the bundle that is missing, if that is known. */
    public static ScriptException unknown(String what, Name name, Collection<String> valid) {
        return OptionalBundleNameIndex.providing(what, name.text())
                .map(bundle -> new ScriptException(
                        name.place(),
                        name.text().toUpperCase(Locale.ROOT) + " needs the " + bundle + " bundle (weir." + bundle
                                + "), which is not running; install and start it"))
                .orElseGet(() -> ScriptException.unknown(name.place(), what, name.text(), valid));
    }

    private Stream<RegisteredPlugin> everyPlugin() {
        return plugins.values().stream()
                .flatMap(byName -> byName.values().stream())
                .flatMap(List::stream);
    }

    /** A number for the service that would meet a need, or 0. */
    public long serviceOf(PluginReference reference) {
        return winner(reference.point(), reference.name())
                .map(RegisteredPlugin::service)
                .orElse(0L);
    }

    /** For a service that is no plug-in of the engine's own. */
    public void noteUseOf(Object service) {
        if (usedPlugins != null) {
            usedPlugins.note(service);
        }
    }

    PluginRegistrySnapshot notedBy(PluginsUsedByQuery noting) {
        return new PluginRegistrySnapshot(plugins, noting, step);
    }

    /** The winner first. */
    List<RegisteredPlugin> rivals(PluginReference reference) {
        return at(reference.point()).getOrDefault(reference.name(), List.of());
    }

    /** The one that wins now, whatever has been used so far. */
    Optional<RegisteredPlugin> best(ExtensionPoint<?> point, String name) {
        Plan offered = step != null && point.equals(ExtensionPoint.OPERATOR) && name.equalsIgnoreCase(step.kind())
                ? step
                : null;
        for (RegisteredPlugin rival : at(point).getOrDefault(name, List.of())) {
            if (offered == null || ((OperatorKind) rival.plugin).accepts(offered)) {
                return Optional.of(rival);
            }
        }
        return Optional.empty();
    }

    private Optional<RegisteredPlugin> winner(ExtensionPoint<?> point, String name) {
        return usedPlugins == null
                ? best(point, name)
                : usedPlugins.pin(new PluginReference(point, name), () -> best(point, name));
    }

    private Map<String, List<RegisteredPlugin>> at(ExtensionPoint<?> point) {
        return plugins.getOrDefault(point.word(), Map.of());
    }
}
