package weir.engine.cluster.layout;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import weir.api.algebra.Scan;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.engine.planner.plugins.PluginRegistrySnapshot;
import weir.engine.runtime.compatibility.StepId;

/** A plan with its exchanges, and the site of each of its steps. Those that read only tables have none: they run wherever they are read. */
public final class ClusterPlacedPlan {
    /** Who takes the results. */
    public enum ResultConsumer {
        SUBMITTER,
        /** A sink that one task writes. */
        ONE_SINK,
        /** A sink that any number write at once. */
        MANY_SINKS
    }

    private final Plan plan;
    private final Set<String> dividedStreams;
    private final Map<Plan, ClusterStepLocation> locations = new HashMap<>();
    private final List<Plan> steps;
    private final List<Plan> exchanges;
    private final Map<Plan, StepId> stepIds;

    /** @param dividedStreams the names of those that have readers of their own */
    public ClusterPlacedPlan(Plan plan, Set<String> dividedStreams) {
        this.plan = plan;
        this.dividedStreams = new TreeSet<>(dividedStreams);
        steps = plan.steps();
        stepIds = StepId.ofSteps(plan);
        for (Plan step : steps) {
            if (step.is(ExchangeStep.KIND) && (step.equals(plan) || StagePlanner.isStream(step))) {
                locations.put(step, ExchangeStep.of(step).destination());
            } else if (step.is(Scan.KIND) && !Scan.of(step).table()) {
                String name = Scan.of(step).name();
                locations.put(
                        step,
                        dividedStreams.contains(name)
                                ? ClusterStepLocation.readersOf(name)
                                : ClusterStepLocation.MAIN_READER);
            } else {
                step.inputs().stream()
                        .filter(locations::containsKey)
                        .findFirst()
                        .ifPresent(input -> locations.put(step, siteOf(input)));
            }
        }
        exchanges = steps.stream()
                .filter(step -> step.is(ExchangeStep.KIND) && locations.containsKey(step))
                .toList();
    }

    /**
     * Its result has the columns of the given plan, and after them perhaps others.
     *
     * @param sinkKey the columns by which a row replaces an earlier one, so that such rows must keep their order
     */
    public static ClusterPlacedPlan of(
            Plan plan,
            PluginRegistrySnapshot plugins,
            Predicate<Scan> isDivisible,
            ResultConsumer consumer,
            List<Expression> sinkKey) {
        var planner = new StagePlanner(plan, plugins, isDivisible);
        ClusterPlacedStep placedStep = planner.place(plan, !sinkKey.isEmpty());
        ClusterStepLocation location = placedStep.location();
        int next = location.stage() + 1;
        if (consumer == ResultConsumer.MANY_SINKS && !sinkKey.isEmpty() && StagePlanner.isStream(plan)) {
            placedStep = placedStep.sentTo(next, ExchangeStep.Partitioning.KEYS, sinkKey);
        } else if (consumer == ResultConsumer.MANY_SINKS && location.divided()) {
            placedStep = location.stage() == 0
                    ? placedStep.sentTo(next, ExchangeStep.Partitioning.SAME, List.of())
                    : placedStep;
        } else if (location.divided() || (consumer != ResultConsumer.SUBMITTER && location.stage() == 0)) {
            placedStep = placedStep.sentTo(next, ExchangeStep.Partitioning.ONE, List.of());
        }
        return new ClusterPlacedPlan(placedStep.plan(), planner.dividedStreams());
    }

    public Plan plan() {
        return plan;
    }

    public Map<Plan, StepId> stepIds() {
        return stepIds;
    }

    public Set<String> dividedStreams() {
        return dividedStreams;
    }

    public int stages() {
        return siteOf(plan).stage();
    }

    /** For tables alone, it is where they are read if they are the result. */
    public ClusterStepLocation siteOf(Plan step) {
        return locations.getOrDefault(step, ClusterStepLocation.MAIN_READER);
    }

    /** The exchanges between tasks. Messages name them by their places in this list. */
    public List<Plan> exchanges() {
        return exchanges;
    }

    /** The sites that read, the main one first. */
    public List<ClusterStepLocation> readers() {
        Stream<ClusterStepLocation> main = Stream.of(ClusterStepLocation.MAIN_READER)
                .filter(location -> !stepsAt(location::equals).isEmpty());
        return Stream.concat(main, dividedStreams.stream().map(ClusterStepLocation::readersOf))
                .toList();
    }

    /** The steps that run at some sites, with the tables that they read, each after its inputs. */
    public List<Plan> stepsAt(Predicate<ClusterStepLocation> here) {
        var own = new HashSet<Plan>();
        for (Plan step : steps) {
            if (locations.containsKey(step) || step.equals(plan)) {
                if (here.test(siteOf(step))) {
                    own.add(step);
                }
                if (here.test(siteOf(exchanges.contains(step) ? step.input() : step))) {
                    step.inputs().stream()
                            .filter(input -> !locations.containsKey(input))
                            .forEach(table -> own.addAll(table.steps()));
                }
            }
        }
        return steps.stream().filter(own::contains).toList();
    }

    /** Where a step runs, for {@code explain}. */
    public String inWords(Plan step, int shards) {
        if (!locations.containsKey(step) || step.is(ExchangeStep.KIND)) {
            return "";
        }
        ClusterStepLocation location = siteOf(step);
        return !location.divided()
                ? "runs as one task"
                : location.stage() == 0 ? "runs in each reader" : "runs in " + shards + " shards";
    }
}
