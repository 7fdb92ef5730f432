package weir.completeness.label;

import java.util.ArrayList;
import java.util.List;
import weir.api.data.Batch;
import weir.api.plan.Plan;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.completeness.evaluation.ScopeCoverageEvaluator;
import weir.completeness.ledger.EvidenceLedger;
import weir.support.rows.CompositeState;
import weir.support.rows.MomentQueue;

/**
 * Holds the rows of an evaluator's inputs, so that it reads none before its moment. A ledger is shown its stream's rows of a whole run of
 * moments beforehand, so that it can find their leaves all at once.
 */
final class DeferredEvidenceRows implements Stateful {
    private static final class LedgerFeed {
        final EvidenceLedger ledger;
        final int input;
        Batch rows = Batch.at(0, List.of(), 0);
        int released;

        LedgerFeed(EvidenceLedger ledger, int input) {
            this.ledger = ledger;
            this.input = input;
        }
    }

    private final ScopeCoverageEvaluator evaluator;
    private final List<MomentQueue> waiting;
    private final List<LedgerFeed> feeds = new ArrayList<>();

    /** The first moment of the rows that wait, other than those of the feeds. */
    private int nextOther;

    DeferredEvidenceRows(ScopeCoverageEvaluator evaluator, List<Plan> inputs) {
        this.evaluator = evaluator;
        waiting = inputs.stream()
                .map(input -> new MomentQueue(input.schema().types()))
                .toList();
        int input = 0;
        for (EvidenceLedger ledger : evaluator.ledgers()) {
            feeds.add(new LedgerFeed(ledger, input));
            input += ledger.account().inputs().size();
        }
    }

    void add(int input, Batch rows) {
        waiting.get(input).add(rows);
    }

    /** Begins a run of moments, whose last must be {@linkplain #handOver handed over} before it is saved. */
    void begin() {
        for (LedgerFeed feed : feeds) {
            feed.rows = waiting.get(feed.input).takeAsOne();
            feed.released = 0;
            feed.ledger.withhold(feed.rows);
        }
        nextOther = 0;
    }

    /** A stream's rows of this run. */
    Batch feedOf(int ledger) {
        return feeds.get(ledger).rows;
    }

    /** Lets the evaluator read the rows up to and including those of a moment. */
    void handOver(int moment) {
        for (int ledger = 0; ledger < feeds.size(); ledger++) {
            LedgerFeed feed = feeds.get(ledger);
            int from = feed.released;
            while (feed.released < feed.rows.size() && feed.rows.moment(feed.released) <= moment) {
                feed.released++;
            }
            if (feed.released > from) {
                feed.ledger.release(feed.released - from);
            }
        }
        if (moment >= nextOther) {
            nextOther = MomentQueue.NEVER;
            for (int input = 0; input < waiting.size(); input++) {
                while (waiting.get(input).nextMoment() <= moment) {
                    evaluator.accept(input, waiting.get(input).takeSome(moment));
                }
                nextOther = Math.min(nextOther, waiting.get(input).nextMoment());
            }
        }
    }

    @Override
    public void save(StateWriter out) {
        CompositeState.of(waiting).save(out);
    }

    /** The first version held no rows back. */
    @Override
    public void restore(StateReader in) {
        if (in.version() > 1) {
            CompositeState.of(waiting).restore(in);
        }
    }

    @Override
    public long footprint() {
        return CompositeState.of(waiting).footprint();
    }
}
