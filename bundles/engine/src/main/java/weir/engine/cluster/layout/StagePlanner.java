package weir.engine.cluster.layout;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weir.api.algebra.Project;
import weir.api.algebra.Scan;
import weir.api.algebra.TimeSort;
import weir.api.algebra.Union;
import weir.api.operator.Lineage;
import weir.api.operator.Sharding;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.property.PlanPropertyLookup;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.PluginRegistrySnapshot;
import weir.engine.planner.property.PlanPropertyDeriver;

/**
 * Gives each step of a plan its place, by what its operator declares. Every task gets its rows in the order that it would on one
 * machine, so ties and rounding come out the same. A step whose order could not be restored, where that is needed, is not divided.
 */
final class StagePlanner {
    /**
     * @param keys by which the step's reader would like its rows divided
     * @param travelling whether its rows must be able to go on to other tasks
     */
    private record PlacementRequest(Plan step, List<Expression> keys, boolean travelling) {}

    private final PluginRegistrySnapshot plugins;
    private final PlanPropertyLookup properties;
    private final Set<Plan> inStep = new HashSet<>();
    private final Map<PlacementRequest, ClusterPlacedStep> placed = new HashMap<>();
    private final Predicate<Scan> isDivisible;
    private final Set<String> dividedStreams = new HashSet<>();

    StagePlanner(Plan plan, PluginRegistrySnapshot plugins, Predicate<Scan> isDivisible) {
        this.plugins = plugins;
        properties = PlanPropertyDeriver.lenient(() -> plugins);
        this.isDivisible = isDivisible;
        for (Plan step : plan.steps()) {
            if (!step.is(Scan.KIND) && isStream(step) && shardingOf(step) instanceof Sharding.InStep) {
                inStep.addAll(step.steps());
            }
        }
    }

    /** The names of those placed so far that have readers of their own. */
    Set<String> dividedStreams() {
        return dividedStreams;
    }

    ClusterPlacedStep place(Plan step, boolean travelling) {
        return place(step, List.of(), travelling);
    }

    private ClusterPlacedStep place(Plan step, List<Expression> wanted, boolean travelling) {
        var request = new PlacementRequest(step, wanted, travelling);
        ClusterPlacedStep placedStep = placed.get(request);
        if (placedStep == null) {
            placedStep = divided(step, wanted, travelling);
            placedStep = travelling && !placedStep.canTravel() ? inOneTask(step) : placedStep;
            placed.put(request, placedStep);
        }
        return placedStep;
    }

    private ClusterPlacedStep divided(Plan step, List<Expression> wanted, boolean travelling) {
        if (!isStream(step)) {
            return new ClusterPlacedStep(step, ClusterStepLocation.MAIN_READER, ClusterPlacedStep.KnownOrder.OPAQUE);
        }
        if (step.is(Scan.KIND)) {
            return read(step);
        }
        Sharding sharding = inStep.contains(step) ? Sharding.ONE_TASK : shardingOf(step);
        if (sharding instanceof Sharding.Instead other) {
            return place(other.plan(), wanted, travelling);
        }
        if (sharding instanceof Sharding.Anywhere anywhere && streamsOf(step).size() == 1) {
            return anywhere(step, anywhere.keepsOrder(), wanted, travelling);
        }
        return sharding instanceof Sharding.ByKeys byKeys
                        && byKeys.inputs().stream().anyMatch(keys -> !keys.isEmpty())
                ? inShards(step, byKeys, travelling)
                : inOneTask(step);
    }

    private ClusterPlacedStep read(Plan step) {
        Scan scan = Scan.of(step);
        if (inStep.contains(step) || !isDivisible.test(scan)) {
            return new ClusterPlacedStep(
                    step,
                    ClusterStepLocation.MAIN_READER,
                    scan.isOrdered() ? ClusterPlacedStep.KnownOrder.SORTED : ClusterPlacedStep.KnownOrder.OPAQUE);
        }
        dividedStreams.add(scan.name());
        var placedStep = new ClusterPlacedStep(
                step, ClusterStepLocation.readersOf(scan.name()), ClusterPlacedStep.KnownOrder.FREE);
        return scan.isOrdered() ? placedStep.numbered() : placedStep;
    }

    private ClusterPlacedStep anywhere(Plan step, boolean keepsOrder, List<Expression> wanted, boolean travelling) {
        Plan stream = streamsOf(step).get(0);
        List<Expression> below = wanted.stream()
                .map(key -> Lineage.of(step, properties) instanceof Project project ? project.inline(key) : key)
                .filter(key -> key instanceof Expression.Reference column
                        && stream.schema().has(column.name()))
                .toList();
        if (!keepsOrder && !below.isEmpty()) {
            // Its rows could not travel to their reader, so they are divided as that will want them.
            List<List<Expression>> keys = step.inputs().stream()
                    .map(input -> input.equals(stream) ? below : List.<Expression>of())
                    .toList();
            return inShards(step, new Sharding.ByKeys(keys, below, new Sharding.Order.Unknown()), travelling);
        }
        ClusterPlacedStep input = place(stream, below, travelling);
        if (!keepsOrder) {
            return new ClusterPlacedStep(
                    over(step, stream, input.bare()),
                    input.location(),
                    input.keys(),
                    ClusterPlacedStep.KnownOrder.OPAQUE,
                    List.of());
        }
        ClusterPlacedStep placedStep = input.through(over(step, stream, input.plan()));
        boolean sorts = Lineage.of(step, properties) instanceof TimeSort;
        if (sorts && !placedStep.location().divided()) {
            return new ClusterPlacedStep(placedStep.plan(), placedStep.location(), ClusterPlacedStep.KnownOrder.SORTED);
        }
        return sorts && placedStep.order() == ClusterPlacedStep.KnownOrder.FREE ? placedStep.numbered() : placedStep;
    }

    private ClusterPlacedStep inOneTask(Plan step) {
        List<ClusterPlacedStep> streams =
                streamsOf(step).stream().map(input -> place(input, true)).toList();
        int stage = streams.stream()
                .mapToInt(placedStep ->
                        placedStep.location().stage() + (placedStep.location().divided() ? 1 : 0))
                .max()
                .orElseThrow();
        ClusterStepLocation location = ClusterStepLocation.of(stage, false);
        Iterator<ClusterPlacedStep> each = streams.iterator();
        var inputs = new ArrayList<Plan>();
        for (Plan input : step.inputs()) {
            ClusterPlacedStep placedStep = isStream(input) ? each.next() : null;
            inputs.add(
                    placedStep == null
                            ? input
                            : (placedStep.location().equals(location)
                                            ? placedStep
                                            : placedStep.sentTo(stage, ExchangeStep.Partitioning.ONE, List.of()))
                                    .bare());
        }
        Sharding sharding = shardingOf(step);
        Sharding.Order order = sharding instanceof Sharding.ByKeys byKeys ? byKeys.order() : null;
        boolean keeps = order instanceof Sharding.Order.Kept || sharding.equals(new Sharding.Anywhere(true));
        Lineage lineage = Lineage.of(step, properties);
        boolean sorted = lineage instanceof TimeSort
                || lineage instanceof Union
                || order instanceof Sharding.Order.By
                || (keeps && streams.get(0).order() == ClusterPlacedStep.KnownOrder.SORTED);
        return new ClusterPlacedStep(
                step.withInputs(inputs),
                location,
                sorted ? ClusterPlacedStep.KnownOrder.SORTED : ClusterPlacedStep.KnownOrder.OPAQUE);
    }

    private ClusterPlacedStep inShards(Plan step, Sharding.ByKeys sharding, boolean travelling) {
        boolean keepsOrder = sharding.order() instanceof Sharding.Order.Kept;
        int count = step.inputs().size();
        List<ClusterPlacedStep> placedSteps = IntStream.range(0, count)
                .mapToObj(input -> place(
                        step.inputs().get(input), sharding.inputs().get(input), input == 0 && keepsOrder && travelling))
                .collect(Collectors.toCollection(ArrayList::new));
        List<Integer> used = keysInUse(placedSteps, sharding.inputs());
        List<List<Expression>> keys =
                sharding.inputs().stream().map(all -> pick(all, used)).toList();
        var fitting = new BitSet();
        int stage = 1;
        for (int input = 0; input < count; input++) {
            fitting.set(
                    input,
                    !keys.get(input).isEmpty() && placedSteps.get(input).keys().equals(keys.get(input)));
            if (!fitting.get(input)) {
                placedSteps.set(input, place(step.inputs().get(input), true));
            }
            stage = Math.max(stage, placedSteps.get(input).location().stage() + (fitting.get(input) ? 0 : 1));
        }
        if (keepsOrder
                && placedSteps.get(0).order() == ClusterPlacedStep.KnownOrder.SORTED
                && placedSteps.get(0).orderColumns().isEmpty()) {
            placedSteps.set(0, placedSteps.get(0).numbered());
        }
        var inputs = new ArrayList<Plan>();
        for (int input = 0; input < count; input++) {
            ClusterPlacedStep arrived = arrive(placedSteps.get(input), stage, keys.get(input), fitting.get(input));
            inputs.add(input == 0 && keepsOrder ? arrived.plan() : arrived.bare());
        }
        var placedStep = new ClusterPlacedStep(
                step.withInputs(inputs),
                ClusterStepLocation.of(stage, true),
                pick(sharding.output(), used),
                keepsOrder ? placedSteps.get(0).order() : ClusterPlacedStep.KnownOrder.OPAQUE,
                keepsOrder ? placedSteps.get(0).orderColumns() : List.of());
        return sharding.order() instanceof Sharding.Order.By by ? placedStep.sortedBy(by.columns()) : placedStep;
    }

    private static ClusterPlacedStep arrive(
            ClusterPlacedStep placedStep, int stage, List<Expression> keys, boolean fits) {
        if (fits) {
            return placedStep.location().stage() == stage
                    ? placedStep
                    : placedStep.sentTo(stage, ExchangeStep.Partitioning.SAME, List.of());
        }
        if (keys.isEmpty()) {
            return isStream(placedStep.plan())
                    ? placedStep.sentTo(stage, ExchangeStep.Partitioning.ALL, keys)
                    : placedStep;
        }
        return placedStep.sentTo(stage, ExchangeStep.Partitioning.KEYS, keys);
    }

    /** The places of the keys by which an input is divided already, or else of all. */
    private static List<Integer> keysInUse(List<ClusterPlacedStep> placedSteps, List<List<Expression>> keys) {
        for (int input = 0; input < placedSteps.size(); input++) {
            List<Expression> own = placedSteps.get(input).keys();
            if (!own.isEmpty() && keys.get(input).containsAll(own)) {
                return own.stream().map(keys.get(input)::indexOf).toList();
            }
        }
        return IntStream.range(0, keys.stream().mapToInt(List::size).max().orElseThrow())
                .boxed()
                .toList();
    }

    private static List<Expression> pick(List<Expression> keys, List<Integer> places) {
        return keys.isEmpty() ? keys : places.stream().map(keys::get).toList();
    }

    private static Plan over(Plan step, Plan stream, Plan placedStream) {
        return step.withInputs(step.inputs().stream()
                .map(input -> input.equals(stream) ? placedStream : input)
                .toList());
    }

    private Sharding shardingOf(Plan step) {
        return plugins.forStep(step)
                .required(ExtensionPoint.OPERATOR, step.kind())
                .sharding(step, properties);
    }

    private static List<Plan> streamsOf(Plan step) {
        return step.inputs().stream().filter(StagePlanner::isStream).toList();
    }

    static boolean isStream(Plan plan) {
        return !Scan.readsOnlyTables(plan);
    }
}
