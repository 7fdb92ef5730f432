package weir.engine.runtime.revision;

import java.util.function.Function;
import weir.api.data.Batch;
import weir.api.operator.Losses;
import weir.api.operator.Output;
import weir.engine.runtime.graph.NestedGraph;

/** One run of a revision step's plan, and where its changes go. */
final class PlanRun implements Output {
    private final NestedGraph graph;
    private Output target;

    /** @param start makes the graph, which gives its rows to the argument */
    PlanRun(Function<Output, NestedGraph> start, Output target) {
        this.target = target;
        graph = start.apply(this);
    }

    NestedGraph graph() {
        return graph;
    }

    void giveTo(Output other) {
        target = other;
    }

    @Override
    public void emit(Batch rows) {
        target.emit(rows);
    }

    @Override
    public void lose(Losses losses) {
        target.lose(losses);
    }
}
