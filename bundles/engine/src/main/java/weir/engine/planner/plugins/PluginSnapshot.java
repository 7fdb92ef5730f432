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
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.engine.Engine;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.plugin.Plugin;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;

/** The plug-ins of one moment, by extension point and name. */
public final class PluginSnapshot {
    /** For each extension point's word, the offers under each name, the winner first. */
    private final Map<String, Map<String, List<Offer>>> offers;

    private final @Nullable UsedPlugins usage;

    /** @param service the same number for all the plug-ins of one service */
    record Offer(
            ExtensionPoint<?> point, Plugin plugin, Description description, String bundle, int ranking, long service) {
        @SuppressWarnings("ReferenceEquality")
        boolean isSame(Offer other) {
            return plugin == other.plugin;
        }
    }

    private PluginSnapshot(Map<String, Map<String, List<Offer>>> offers, UsedPlugins usage) {
        this.offers = offers;
        this.usage = usage;
    }

    PluginSnapshot(List<Offer> all) {
        offers = new TreeMap<>();
        usage = null;
        all.stream()
                .sorted(Comparator.comparingInt(Offer::ranking).reversed())
                .forEach(offer -> offers.computeIfAbsent(
                                offer.point.word(), word -> new TreeMap<>(String.CASE_INSENSITIVE_ORDER))
                        .computeIfAbsent(offer.description.name(), name -> new ArrayList<>())
                        .add(offer));
    }

    public <P extends Plugin> Optional<P> find(ExtensionPoint<P> point, String name) {
        return winner(point, name).map(offer -> point.type().cast(offer.plugin));
    }

    /** The plug-in that a user named. */
    public <P extends Plugin> P named(ExtensionPoint<P> point, Name name) {
        return find(point, name.text()).orElseThrow(() -> unknown(point.word(), name, names(point)));
    }

    /** The plug-in that a plan names. */
    public <P extends Plugin> P required(ExtensionPoint<P> point, String name) {
        return named(point, new Name(name, Place.NOWHERE));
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
        return winner(point, name).map(Offer::bundle).orElse("missing");
    }

    /** The settings that the plug-ins read. */
    public List<Parameter> settings() {
        return everyOffer()
                .flatMap(offer -> offer.description.settings().stream())
                .distinct()
                .toList();
    }

    @SuppressWarnings("ReferenceEquality") // One plug-in may be offered twice.
    public List<Engine.Installed> installed() {
        return everyOffer()
                .map(offer -> new Engine.Installed(
                        offer.point.word(),
                        offer.description,
                        offer.bundle,
                        offer.ranking,
                        winner(offer.point, offer.description.name()).orElseThrow() != offer))
                .toList();
    }

    /** The error for a name that nothing answers to. It names the bundle that is missing, if that is known. */
    public static ScriptException unknown(String what, Name name, Collection<String> valid) {
        return StockBundles.providing(what, name.text())
                .map(bundle -> new ScriptException(
                        name.place(),
                        name.text().toUpperCase(Locale.ROOT) + " needs the " + bundle + " bundle (weir." + bundle
                                + "), which is not running; install and start it"))
                .orElseGet(() -> ScriptException.unknown(name.place(), what, name.text(), valid));
    }

    private Stream<Offer> everyOffer() {
        return offers.values().stream()
                .flatMap(byName -> byName.values().stream())
                .flatMap(List::stream);
    }

    /** A number for the service that would meet a need, or 0. */
    public long serviceOf(PluginReference need) {
        return winner(need.point(), need.name()).map(Offer::service).orElse(0L);
    }

    /** For a service that is no plug-in of the engine's own. */
    public void noteUseOf(Object service) {
        if (usage != null) {
            usage.note(service);
        }
    }

    PluginSnapshot notedBy(UsedPlugins noting) {
        return new PluginSnapshot(offers, noting);
    }

    /** The winner first. */
    List<Offer> rivals(PluginReference need) {
        return at(need.point()).getOrDefault(need.name(), List.of());
    }

    private Optional<Offer> winner(ExtensionPoint<?> point, String name) {
        Supplier<Optional<Offer>> winner =
                () -> Optional.ofNullable(at(point).get(name)).map(rivals -> rivals.get(0));
        return usage == null ? winner.get() : usage.pin(new PluginReference(point, name), winner);
    }

    private Map<String, List<Offer>> at(ExtensionPoint<?> point) {
        return offers.getOrDefault(point.word(), Map.of());
    }
}
