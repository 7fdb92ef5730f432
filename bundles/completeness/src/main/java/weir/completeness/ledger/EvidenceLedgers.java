package weir.completeness.ledger;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.operator.Losses;
import weir.api.operator.OperatorContext;
import weir.api.operator.Refresh;
import weir.api.time.EventTime;
import weir.completeness.kinds.EvidenceKindRegistry;
import weir.support.rows.CompositeState;

/** The ledgers of a step that has the inputs of several accounts, one after the other. */
public final class EvidenceLedgers implements CompositeState {
    private record LedgerPort(EvidenceLedger ledger, int number) {}

    private final List<EvidenceLedger> each;
    private final List<LedgerPort> inputs = new ArrayList<>();

    public EvidenceLedgers(
            List<EvidenceLedgerInputs> ledgerInputs, EvidenceKindRegistry kinds, OperatorContext context) {
        each = ledgerInputs.stream()
                .map(account -> new EvidenceLedger(account, kinds, context))
                .toList();
        for (EvidenceLedger ledger : each) {
            IntStream.range(0, ledger.account().inputs().size())
                    .forEach(number -> inputs.add(new LedgerPort(ledger, number)));
        }
    }

    public List<EvidenceLedger> each() {
        return each;
    }

    public int inputCount() {
        return inputs.size();
    }

    public void accept(int input, Batch rows) {
        inputs.get(input).ledger.accept(inputs.get(input).number, rows);
    }

    public Runnable refresh(int input, Refresh table) {
        return inputs.get(input).ledger.refresh(inputs.get(input).number, table);
    }

    public void lose(int input, Losses losses) {
        inputs.get(input).ledger.lose(inputs.get(input).number, losses);
    }

    /** Whether all that counts for a result of a time has come. */
    public boolean areReady(long time, long watermark) {
        return each.stream().allMatch(ledger -> ledger.isReady(time, watermark));
    }

    /** The earliest time for which they may not be ready. */
    public long readyBefore(long watermark) {
        long lookahead =
                each.stream().mapToLong(EvidenceLedger::lookahead).max().orElse(0);
        return watermark == EventTime.END
                ? watermark
                : lookahead == EventTime.END ? EventTime.BEGINNING : EventTime.plus(watermark, -lookahead);
    }

    public void readFor(long time) {
        for (int index = 0; index < each.size(); index++) {
            each.get(index).readFor(time);
        }
    }

    @Override
    public List<EvidenceLedger> parts() {
        return each;
    }
}
