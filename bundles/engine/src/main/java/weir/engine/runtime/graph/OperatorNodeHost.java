package weir.engine.runtime.graph;

import java.util.concurrent.CancellationException;
import weir.engine.runtime.query.GraphNodeOwner;

/** An {@link OperatorNode} as the host of a nested graph. */
record OperatorNodeHost(OperatorNode node, StallMonitor monitor) implements HostNode {
    @Override
    public long inputWatermark(int input, int moment) {
        GraphNode source = node.inputs().get(input);
        long[] marks = source.marks();
        return marks == null ? source.watermark() : marks[moment];
    }

    @Override
    public boolean isCaughtUp() {
        return node.isCaughtUp();
    }

    @Override
    public boolean isCaughtUp(int input) {
        return node.inputs().get(input).isCaughtUp();
    }

    @Override
    public void keepAlive() {
        monitor.enter(node);
        if (node.queries().stream().noneMatch(GraphNodeOwner::isWanted)) {
            throw new CancellationException();
        }
    }

    @Override
    public String queryNames() {
        return node.queryNames();
    }

    @Override
    public void countFailedRow(String why, String row) {
        node.queries().forEach(query -> query.countFailedRow(why, row));
    }
}
