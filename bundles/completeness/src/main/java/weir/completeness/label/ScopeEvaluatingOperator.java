package weir.completeness.label;

import java.util.Optional;
import weir.api.data.Batch;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.Output;
import weir.api.operator.Refresh;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.completeness.evaluation.ScopeCoverageEvaluator;
import weir.support.rows.CompositeState;

/** An operator whose inputs from some number on feed a judge. Only the losses of the earlier ones travel on. */
abstract class ScopeEvaluatingOperator implements Operator, CompositeState {
    final ScopeCoverageEvaluator evaluator;
    private final int ownInputs;

    ScopeEvaluatingOperator(ScopeCoverageEvaluator evaluator, int ownInputs) {
        this.evaluator = evaluator;
        this.ownInputs = ownInputs;
    }

    /** Takes rows of an input of its own. */
    void take(Batch rows) {}

    /** @param input its number among the evaluator's */
    void takeEvidence(int input, Batch rows) {
        evaluator.accept(input, rows);
    }

    @Override
    public final void accept(int input, Batch rows, Output out) {
        if (input < ownInputs) {
            take(rows);
        } else {
            takeEvidence(input - ownInputs, rows);
        }
    }

    @Override
    public final void lose(int input, Losses losses, Output out) {
        if (input < ownInputs) {
            evaluator.loseResults(losses);
            out.lose(losses);
        } else {
            evaluator.lose(input - ownInputs, losses);
        }
    }

    @Override
    public void save(StateWriter out) {
        CompositeState.super.save(out);
        evaluator.failures().save(out);
    }

    /** The first version ends before the failures. */
    @Override
    public final void restore(StateReader in) {
        CompositeState.super.restore(in);
        if (!in.isAtEnd()) {
            evaluator.failures().restore(in);
        }
    }

    @Override
    public long footprint() {
        return CompositeState.super.footprint() + evaluator.failures().footprint();
    }

    @Override
    public final void historyRestarted() {
        evaluator.historyRestarted();
    }

    @Override
    public final int stateVersion() {
        return ScopeCoverageEvaluator.STATE_VERSION;
    }

    @Override
    public final Optional<Runnable> refresh(int input, Refresh table) {
        return input < ownInputs ? Optional.empty() : evaluator.refresh(input - ownInputs, table);
    }
}
