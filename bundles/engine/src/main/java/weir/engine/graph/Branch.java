package weir.engine.graph;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import weir.api.data.Batch;
import weir.api.operator.Losses;
import weir.api.operator.Output;
import weir.api.problem.RunException;
import weir.engine.plan.PlannedQuery;
import weir.engine.plugins.Fitting;
import weir.engine.plugins.Settings;
import weir.engine.query.RunningQuery;
import weir.engine.query.Workings;
import weir.engine.share.Tap;

/** The nodes behind one query, each after its inputs, and the way from the last of them to the query. */
final class Branch implements Workings, Output {
    final RunningQuery query;
    final List<Node> nodes;

    private final List<Spring> springs;
    private final Pulse pulse;
    private final long maxState;
    private volatile long stateBytes;

    /** What suspends the query, or the empty text. */
    String obstacle = "";

    Branch(RunningQuery query, List<Node> nodes, Pulse pulse) {
        this.query = query;
        this.nodes = nodes;
        this.pulse = pulse;
        springs = nodes.stream()
                .filter(Spring.class::isInstance)
                .map(Spring.class::cast)
                .toList();
        maxState = query.planned().environment().settings().size(Settings.MAX_STATE);
    }

    Node last() {
        return nodes.get(nodes.size() - 1);
    }

    void connect(PlannedQuery planned) {
        nodes.forEach(node -> node.queries().add(query));
        last().addReader(this);
        query.runOn(planned, this);
    }

    void disconnect() {
        nodes.forEach(node -> node.queries().remove(query));
        last().removeReader(this);
    }

    /** Fails the query if its state is too large. */
    void weigh() {
        long bytes = 0;
        for (Node node : nodes) {
            bytes += node.footprint();
        }
        stateBytes = bytes;
        if (bytes > maxState && query.isRunning()) {
            query.fail(new RunException("the state of " + query.name() + " has passed max_state ("
                    + query.planned().environment().settings().text(Settings.MAX_STATE) + "), most of it in "
                    + Collections.max(nodes, Comparator.comparingLong(Node::footprint))
                            .title()
                    + "; use a smaller window or fewer keys, or raise max_state and the heap"));
            nodes.stream().filter(Step.class::isInstance).forEach(Node::retireIfUnread);
        }
    }

    @Override
    public void emit(Batch rows) {
        Node outer = pulse.enter(null);
        try {
            query.take(rows);
        } finally {
            pulse.enter(outer);
        }
    }

    @Override
    public void lose(Losses losses) {}

    @Override
    public List<Fitting> fittings() {
        return nodes.stream().map(Node::fitting).toList();
    }

    @Override
    public Optional<String> trouble() {
        return springs.stream()
                .map(Spring::report)
                .filter(intake -> !intake.trouble().isEmpty())
                .map(intake -> intake.name() + " is " + intake.trouble())
                .findFirst();
    }

    @Override
    public long stateBytes() {
        return stateBytes;
    }

    @Override
    public long backlogBytes() {
        return springs.stream()
                .flatMap(spring -> spring.tap().stream())
                .mapToLong(Tap::backlogBytes)
                .sum();
    }
}
