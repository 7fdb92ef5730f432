package weir.operators.relational;

import java.util.List;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.operator.Output;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.support.rows.CompositeState;
import weir.support.rows.EventTimeQueue;
import weir.support.rows.LatestEventTime;
import weir.support.rows.OutputBuffer;

/** Applies the changes of each instant, input by input, once the watermark has passed it. A table stands from the first. */
final class PerInstantOperator extends RelationalOperator {
    private final IncrementalComputation computation;
    private final List<EventTimeQueue> waiting;
    private final LatestEventTime horizon = new LatestEventTime();
    private final LatestEventTime lastInstant = new LatestEventTime();

    PerInstantOperator(RelationalOperatorFactory factory, IncrementalComputation computation, int firstHorizon) {
        super(factory);
        this.computation = computation;
        waiting = IntStream.range(0, firstHorizon)
                .mapToObj(input -> new EventTimeQueue(factory.types(input)))
                .toList();
    }

    @Override
    void take(int input, Batch rows) {
        if (input < waiting.size()) {
            waiting.get(input).add(rows);
        } else {
            horizon.see(rows);
        }
    }

    @Override
    public long advance(long watermark, Output out) {
        boolean hasHorizon = waiting.size() < factory.step().inputs().size();
        long end = watermark == EventTime.END && hasHorizon ? horizon.get() + 1 : watermark;
        if (waiting.stream().anyMatch(queue -> queue.firstTime() < end)) {
            var outputBuffer = new OutputBuffer(factory.step().schema().types(), out);
            apply(
                    IntStream.range(0, waiting.size())
                            .mapToObj(input -> computation.prepare(
                                    input, waiting.get(input).takeBefore(end)))
                            .toList(),
                    outputBuffer);
            outputBuffer.flush();
        }
        return watermark;
    }

    private void apply(List<Batch> due, OutputBuffer out) {
        var next = new int[due.size()];
        for (long now = firstTime(due, next); now != EventTime.END; now = firstTime(due, next)) {
            out.at(now);
            for (int input = 0; input < next.length; input++) {
                int end = EventTime.firstAtOrAfter(due.get(input).times(), next[input], now + 1);
                if (end > next[input]) {
                    computation.change(input, due.get(input), next[input], end, out);
                    next[input] = end;
                }
            }
            if (lastInstant.get() == EventTime.BEGINNING) {
                seed(computation, out);
            }
            lastInstant.see(now);
            computation.settle(out);
        }
    }

    private static long firstTime(List<Batch> due, int[] next) {
        long first = EventTime.END;
        for (int input = 0; input < next.length; input++) {
            if (next[input] < due.get(input).size()) {
                first = Math.min(first, due.get(input).times()[next[input]]);
            }
        }
        return first;
    }

    @Override
    public List<Stateful> parts() {
        return List.of(table, computation, CompositeState.of(waiting), horizon, lastInstant);
    }
}
