package weir.completeness.evaluation;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.operator.Loss;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.Span;
import weir.completeness.ledger.EvidenceLedgerInputs;
import weir.completeness.ledger.LeafEvidence;
import weir.completeness.roster.Roster;
import weir.completeness.roster.RosterHierarchy;
import weir.completeness.time.SortedTimeEntries;
import weir.support.rows.BoxedRow;
import weir.support.rows.SortedStateMap;

/**
 * The rows from one stream that had no answer on their way to a label. Evidence cannot show them, since they did come. Each is known by its
 * time where it failed, which lies between its own and that of the results that lack it, and by the roster columns that it still had there.
 */
final class FailedRowIndex implements Stateful {
    private final String stream;
    private final Schema rosterColumns;

    /** By the roster columns that are known, and then by their values. */
    private final Map<List<String>, SortedStateMap<BoxedRow, SortedTimeEntries>> times = new LinkedHashMap<>();

    FailedRowIndex(EvidenceLedgerInputs ledgerInputs) {
        stream = ledgerInputs.stream().name();
        rosterColumns = ledgerInputs.rosterColumns();
    }

    /** A row that nothing ties to a leaf of its first stream, such as one of a union, may be any stream's. */
    static void enter(List<FailedRowIndex> ofStreams, String stream, Loss loss) {
        boolean tied = ofStreams.stream()
                .anyMatch(
                        each -> each.stream.equals(stream) && !each.known(loss).isEmpty());
        for (FailedRowIndex each : ofStreams) {
            if (!tied || each.stream.equals(stream)) {
                Map<String, Object> values = tied ? each.known(loss) : Map.of();
                each.stateMap(List.copyOf(values.keySet()))
                        .at(BoxedRow.ofValues(values.values().toArray()))
                        .tally(loss.span().start());
            }
        }
    }

    private Map<String, Object> known(Loss loss) {
        var values = new LinkedHashMap<String, Object>();
        for (String name : rosterColumns.names()) {
            Object value = loss.values().getOrDefault(name, loss.values().get(RosterHierarchy.KIND + "." + name));
            if (value != null) {
                values.put(name, value);
            }
        }
        return values;
    }

    private SortedStateMap<BoxedRow, SortedTimeEntries> stateMap(List<String> names) {
        return times.computeIfAbsent(
                names,
                first -> new SortedStateMap<>(
                        SortedStateMap.KeyCodec.rows(rosterColumns.select(names).types()),
                        key -> new SortedTimeEntries()));
    }

    boolean isEmpty() {
        return times.isEmpty();
    }

    /** Takes out of what is vouched for a millisecond for each row that may be a leaf's, and failed within a span. */
    void removeFrom(LeafEvidence evidence, Roster roster, int leaf, Span span) {
        if (leaf >= roster.size()) {
            return;
        }
        times.forEach((names, byValues) -> {
            List<Column> columns = names.stream().map(roster::column).toList();
            SortedTimeEntries failed = byValues.view().get(BoxedRow.of(columns, leaf));
            if (failed != null) {
                IntStream.range(failed.countBefore(span.start()), failed.countBefore(span.end()))
                        .forEach(entry -> evidence.voidNear(failed.time(entry), (int) failed.number(entry) + 1));
            }
        });
    }

    void forgetBefore(long time) {
        for (SortedStateMap<BoxedRow, SortedTimeEntries> byValues : times.values()) {
            for (BoxedRow key : new ArrayList<>(byValues.view().keySet())) {
                byValues.at(key).forgetBefore(time);
                if (byValues.at(key).size() == 0) {
                    byValues.remove(key);
                }
            }
        }
        times.values().removeIf(SortedStateMap::isEmpty);
    }

    @Override
    public void save(StateWriter out) {
        out.writeInt(times.size());
        times.forEach((names, byValues) -> {
            out.writeInt(names.size());
            names.forEach(out::writeString);
            byValues.save(out);
        });
    }

    @Override
    public void restore(StateReader in) {
        for (int left = in.readInt(); left > 0; left--) {
            stateMap(IntStream.range(0, in.readInt())
                            .mapToObj(name -> in.readString())
                            .toList())
                    .restore(in);
        }
    }

    @Override
    public long footprint() {
        return times.values().stream().mapToLong(SortedStateMap::footprint).sum();
    }
}
