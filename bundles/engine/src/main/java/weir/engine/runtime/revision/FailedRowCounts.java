package weir.engine.runtime.revision;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import weir.api.operator.Loss;
import weir.api.operator.Losses;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.engine.runtime.graph.HostNode;

/** Has each row that a plan sets aside counted once, though every replay meets it again. */
final class FailedRowCounts implements Stateful {
    private static final int BYTES_PER_ROW = 100;

    private final HostNode host;

    /** How often each has been counted. */
    private final Map<FailedRow, Integer> counted = new HashMap<>();

    private record FailedRow(long time, int hash) {
        static FailedRow of(Loss loss) {
            return new FailedRow(loss.span().start(), Objects.hash(loss.detail(), loss.raw()));
        }
    }

    FailedRowCounts(HostNode host) {
        this.host = host;
    }

    /** Takes losses of the running plan, which are all new. */
    void count(Losses losses) {
        losses.withReason(Loss.Reason.FAILED).forEach(this::count);
    }

    /** Takes the losses of one replay. */
    Consumer<Losses> ofReplay() {
        var met = new HashMap<FailedRow, Integer>();
        return losses -> losses.withReason(Loss.Reason.FAILED).forEach(loss -> {
            FailedRow row = FailedRow.of(loss);
            if (met.merge(row, 1, Integer::sum) > counted.getOrDefault(row, 0)) {
                count(loss);
            }
        });
    }

    private void count(Loss loss) {
        counted.merge(FailedRow.of(loss), 1, Integer::sum);
        host.countFailedRow(loss.detail(), loss.raw());
    }

    void forgetBefore(long time) {
        counted.keySet().removeIf(row -> row.time < time);
    }

    @Override
    public void save(StateWriter out) {
        out.writeList(
                counted.entrySet(),
                row -> out.writeLongs(new long[] {row.getKey().time, row.getKey().hash, row.getValue()}));
    }

    @Override
    public void restore(StateReader in) {
        in.readList(in::readLongs).forEach(row -> counted.put(new FailedRow(row[0], (int) row[1]), (int) row[2]));
    }

    @Override
    public long footprint() {
        return (long) BYTES_PER_ROW * counted.size();
    }
}
