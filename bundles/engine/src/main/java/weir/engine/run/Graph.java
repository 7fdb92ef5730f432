package weir.engine.run;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import weir.api.algebra.Scan;
import weir.api.plan.Plan;
import weir.api.problem.RunException;
import weir.api.time.EventTime;
import weir.engine.expression.RunContext;
import weir.engine.plan.SharedStep;
import weir.engine.plugins.Environment;
import weir.engine.plugins.ExtensionPoint;
import weir.engine.plugins.Settings;

/** The nodes of a job's queries, with equal steps shared. */
final class Graph {
    /** Each after its inputs. */
    private final Map<SharedStep, Node> nodes = new LinkedHashMap<>();

    private final Map<RunningQuery, List<Node>> nodesOfQueries = new LinkedHashMap<>();
    private final List<Runnable> creations = new ArrayList<>();
    private final List<Spring> springs = new ArrayList<>();
    private final List<Step> steps = new ArrayList<>();

    /** Makes the sources, and opens nothing. */
    Graph(List<RunningQuery> queries) {
        for (RunningQuery query : queries) {
            try {
                add(query);
            } catch (RuntimeException | LinkageError failure) {
                query.fail(Failures.explain(failure, "starting " + query.name()));
            }
        }
    }

    List<Spring> springs() {
        return springs;
    }

    /** Makes the operators, opens the sources and then the sinks, and lets the steps that need no input run. */
    void open(Runnable wake) {
        creations.forEach(Runnable::run);
        for (Spring spring : springs) {
            spring.retireIfUnread();
            if (spring.isActive()) {
                spring.open(wake);
            }
        }
        nodesOfQueries.keySet().forEach(RunningQuery::open);
        steps.forEach(Step::advance);
    }

    /** Ends the queries that have given all their rows or were asked to stop, and retires what no query reads any more. */
    void settle() {
        boolean changed = false;
        for (var entries = nodesOfQueries.entrySet().iterator(); entries.hasNext(); ) {
            var entry = entries.next();
            RunningQuery query = entry.getKey();
            query.settle(entry.getValue().get(entry.getValue().size() - 1).watermark() == EventTime.END);
            if (!query.isRunning()) {
                entries.remove();
                changed = true;
            }
        }
        if (changed) {
            retireUnread();
        }
    }

    void retireUnread() {
        nodes.values().forEach(Node::retireIfUnread);
    }

    /** @param lasting whether the lull may be long, so that sinks should commit */
    void idle(boolean lasting) {
        nodesOfQueries.keySet().forEach(query -> query.idle(lasting));
    }

    private void add(RunningQuery query) {
        Environment environment = query.planned().environment();
        Map<String, String> settings = environment.settings().toMap();
        var own = new ArrayList<Node>();
        for (Plan plan : query.planned().plan().steps()) {
            Node node = nodes.get(new SharedStep(plan, settings));
            if (node == null) {
                node = plan.is(Scan.KIND) ? spring(plan, environment) : step(plan, environment, settings);
                nodes.put(new SharedStep(plan, settings), node);
            }
            node.queries().add(query);
            own.add(node);
        }
        own.get(own.size() - 1).addReader(query.input());
        nodesOfQueries.put(query, own);
    }

    private Spring spring(Plan plan, Environment environment) {
        var spring = new Spring(Scan.of(plan), environment);
        springs.add(spring);
        return spring;
    }

    private Step step(Plan plan, Environment environment, Map<String, String> settings) {
        List<Node> inputs = plan.inputs().stream()
                .map(input -> requireNonNull(nodes.get(new SharedStep(input, settings))))
                .toList();
        var step = new Step(plan, inputs, environment.batchSize(), this::enforceStateLimits);
        steps.add(step);
        creations.add(() -> step.create(() -> environment
                .plugins()
                .required(ExtensionPoint.OPERATOR, plan.kind())
                .create(plan, new RunContext(environment))));
        for (Spring spring : springs) {
            if (inputs.contains(spring)
                    || inputs.stream()
                            .anyMatch(input -> input instanceof Step earlier
                                    && spring.downstream().contains(earlier))) {
                spring.downstream().add(step);
            }
        }
        return step;
    }

    private void enforceStateLimits() {
        nodesOfQueries.forEach((query, own) -> {
            long bytes = 0;
            for (Node node : own) {
                bytes += node.footprint();
            }
            if (bytes > query.maxState() && query.isRunning()) {
                query.fail(new RunException("the state of " + query.name() + " has passed max_state ("
                        + query.planned().environment().settings().text(Settings.MAX_STATE)
                        + "), most of it in "
                        + Collections.max(own, Comparator.comparingLong(Node::footprint))
                                .title()
                        + "; use a smaller window or fewer keys, or raise max_state and the heap"));
                own.stream().filter(Step.class::isInstance).forEach(Node::retireIfUnread);
            }
        });
    }
}
