package weir.kit;

import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.Output;
import weir.api.plan.Plan;
import weir.api.property.PlanProperties;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;

/**
 * Treats an operator as roughly as its contract allows: it splits each batch at random, and after any call may have the
 * operator spill, or save it and go on with a new one. It also checks what comes out against the step's columns, its watermark and its properties.
 */
final class OperatorContractStressWrapper implements Operator {
    private static final int CALLS_PER_SPILL = 16;

    private final Plan step;
    private final DeclaredPropertyCheck properties;
    private final Supplier<Operator> maker;
    private final SplittableRandom random;
    private Operator operator;
    private long promised = EventTime.BEGINNING;

    OperatorContractStressWrapper(
            Plan step, PlanProperties declared, Supplier<Operator> maker, SplittableRandom random) {
        properties = new DeclaredPropertyCheck(step, declared);
        this.step = step;
        this.maker = maker;
        this.random = random;
        operator = maker.get();
        replace();
    }

    @Override
    public void accept(int input, Batch rows, Output out) {
        for (int from = 0; from < rows.size(); ) {
            int to = random.nextInt(from, rows.size()) + 1;
            operator.accept(input, rows.slice(from, to), checked(out));
            replace();
            from = to;
        }
    }

    @Override
    public void lose(int input, Losses losses, Output out) {
        operator.lose(input, losses, checked(out));
        replace();
    }

    @Override
    public long advance(long watermark, Output out) {
        long own = operator.advance(watermark, checked(out));
        require(own <= watermark, "gave a watermark beyond its input's");
        promised = Math.max(promised, own);
        if (watermark != EventTime.END) {
            replace();
        } else {
            properties.checkKey();
        }
        return own;
    }

    @Override
    public long deadline() {
        return operator.deadline();
    }

    /** Every other time, the old operator goes on, since saving must change nothing. */
    private void replace() {
        if (random.nextInt(CALLS_PER_SPILL) == 0) {
            operator.spill();
        }
        var saved = new StateWriter();
        operator.save(saved);
        if (random.nextBoolean()) {
            var state = new StateReader(saved.toBytes(), operator.stateVersion());
            operator = maker.get();
            operator.restore(state);
            require(state.isAtEnd(), "did not read all that it saved");
        }
        require(operator.footprint() >= 0, "has a negative footprint");
    }

    private Output checked(Output out) {
        return new Output() {
            @Override
            public void emit(Batch rows) {
                if (!rows.isEmpty()) {
                    require(
                            rows.columns().stream()
                                    .map(Column::type)
                                    .toList()
                                    .equals(step.schema().types()),
                            "gave other columns than its plan has");
                    require(
                            LongStream.of(rows.times()).allMatch(time -> time >= promised),
                            "gave a row that is earlier than its watermark");
                    properties.check(rows);
                }
                out.emit(rows);
            }

            @Override
            public void lose(Losses losses) {
                out.lose(losses);
            }
        };
    }

    private void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new AssertionError("the " + step.kind() + " operator " + otherwise);
        }
    }

    @Override
    public int stateVersion() {
        return operator.stateVersion();
    }

    @Override
    public void save(StateWriter out) {
        operator.save(out);
    }

    @Override
    public void restore(StateReader in) {
        operator.restore(in);
    }

    @Override
    public void spill() {
        operator.spill();
    }

    @Override
    public long footprint() {
        return operator.footprint();
    }
}
