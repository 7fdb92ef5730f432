package weir.operators.simple;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import weir.api.algebra.Scan;
import weir.api.algebra.Union;
import weir.api.data.Batch;
import weir.api.data.Type;
import weir.api.operator.Losses;
import weir.api.operator.MomentHandling;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Output;
import weir.api.operator.Sharding;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.time.EventTime;
import weir.support.rows.CompositeState;
import weir.support.rows.EventTimeQueue;
import weir.support.rows.RowBuffer;

/** Runs {@link Union}. */
public final class UnionKind implements OperatorKind {
    @Override
    public Description describe() {
        return Description.of(Union.KIND, "The rows of all its inputs, in order of time.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        return Union.of(step).revised() ? new RevisedUnionOperator(step) : new UnionOperator(step);
    }

    @Override
    public Sharding sharding(Plan step) {
        return Union.of(step).revised() ? new Sharding.InStep() : Sharding.ONE_TASK;
    }

    @Override
    public MomentHandling momentHandling(Plan step) {
        if (Union.of(step).revised()) {
            return MomentHandling.READ;
        }
        return step.inputs().stream().anyMatch(Scan::readsOnlyTables)
                ? MomentHandling.UNKNOWN
                : MomentHandling.BY_WATERMARK;
    }

    @Override
    public String explain(Plan step) {
        return Union.of(step).revised() ? "all, with each revision as it comes" : "all";
    }

    private static final class UnionOperator implements Operator, CompositeState {
        private final List<Type> types;
        private final List<int[]> columns;
        private final List<Boolean> isTable;
        private final List<EventTimeQueue> waiting;

        UnionOperator(Plan step) {
            types = step.schema().types();
            columns = step.inputs().stream()
                    .map(input -> input.schema().indexesOf(step.schema().names()))
                    .toList();
            isTable = step.inputs().stream().map(Scan::readsOnlyTables).toList();
            waiting = step.inputs().stream()
                    .map(input -> new EventTimeQueue(types))
                    .toList();
        }

        @Override
        public void accept(int input, Batch rows, Output out) {
            waiting.get(input).add(rows.with(rows.columns(columns.get(input))));
        }

        @Override
        public void lose(int input, Losses losses, Output out) {
            out.lose(losses);
        }

        @Override
        public long advance(long watermark, Output out) {
            long first = EventTime.END;
            for (int input = 0; input < waiting.size(); input++) {
                first = isTable.get(input)
                        ? first
                        : Math.min(first, waiting.get(input).firstTime());
            }
            if (first < watermark || watermark == EventTime.END) {
                var due = new ArrayList<Batch>();
                for (int input = 0; input < waiting.size(); input++) {
                    Batch rows = waiting.get(input).takeBefore(isTable.get(input) ? EventTime.END : watermark);
                    due.add(
                            isTable.get(input)
                                    ? Batch.at(first == EventTime.END ? 0 : first, rows.columns(), rows.size())
                                    : rows);
                }
                out.emit(RowBuffer.byTime(RowBuffer.concat(types, due)));
            }
            return tablesWait() ? EventTime.BEGINNING : watermark;
        }

        private boolean tablesWait() {
            return IntStream.range(0, waiting.size())
                    .anyMatch(input -> isTable.get(input) && waiting.get(input).firstTime() != EventTime.END);
        }

        @Override
        public long heldRows() {
            return waiting.stream().mapToLong(EventTimeQueue::size).sum();
        }

        @Override
        public List<EventTimeQueue> parts() {
            return waiting;
        }
    }
}
