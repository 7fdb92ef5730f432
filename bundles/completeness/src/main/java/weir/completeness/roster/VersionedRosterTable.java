package weir.completeness.roster;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.operator.Refresh;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.support.rows.BoxedRow;
import weir.support.rows.RowBuffer;

/**
 * The rows of a roster's table, over all its refreshes. Leaves keep their numbers: one that has gone is retired, and a new one is
 * appended. A refresh changes no row's leaf at a time that the stream has shown, so a row finds the same one in whichever step and however
 * late it is looked up. A new leaf is expected from the watermark on all the same, and so has a time in which nothing can vouch for it.
 */
public final class VersionedRosterTable implements Stateful {
    private final RosterHierarchy hierarchy;
    private final List<Type> types;

    /** The table's columns, and then the time from which rows find each leaf. */
    private final RowBuffer rows;

    private record ServiceRows(BoxedRow columns, long since, long until, long known) {
        /** What must agree for two to be one leaf from a time on. */
        BoxedRow identityFrom(long time) {
            return columns.plus(BoxedRow.ofValues(Math.max(since, time)));
        }

        boolean lastsBeyond(long time) {
            return until > Math.max(since, time);
        }

        BoxedRow asRow() {
            return columns.plus(BoxedRow.ofValues(since, until, known));
        }
    }

    public VersionedRosterTable(RosterHierarchy hierarchy) {
        this.hierarchy = hierarchy;
        types = Stream.concat(hierarchy.table().schema().types().stream(), Stream.of(Type.BIGINT))
                .toList();
        rows = new RowBuffer(types);
    }

    public void add(Batch more) {
        rows.add(more.plus(List.of(Column.repeat(Type.BIGINT, null, more.size()))));
    }

    /** @throws RunException if a row could find two leaves */
    public Roster roster() {
        return new Roster(hierarchy, rows.rows());
    }

    /**
     * The table after a refresh. This one stays as it is.
     *
     * @throws RunException if the new rows make no roster
     */
    public VersionedRosterTable revised(Refresh refresh, String stream) {
        Span underWay = refresh.underWay().getOrDefault(stream, new Span(EventTime.BEGINNING, EventTime.BEGINNING));
        long unseen = underWay.end();
        var given = new VersionedRosterTable(hierarchy);
        given.add(refresh.rows());
        var fresh = new LinkedHashMap<BoxedRow, ServiceRows>();
        given.services().stream()
                .filter(service -> service.lastsBeyond(underWay.start()))
                .forEach(service -> fresh.put(
                        service.identityFrom(unseen)
                                .plus(BoxedRow.ofValues(service.lastsBeyond(unseen) ? null : service.until)),
                        service));
        int[] key = hierarchy.columns().indexesOf(hierarchy.keys());
        var takenUntil = new HashMap<BoxedRow, Long>();
        var all = new ArrayList<BoxedRow>();
        for (ServiceRows old : services()) {
            ServiceRows same = old.lastsBeyond(unseen)
                    ? fresh.remove(old.identityFrom(unseen).plus(BoxedRow.ofNulls(1)))
                    : null;
            long until = same != null ? same.until : Math.min(old.until, Math.max(old.since, unseen));
            all.add(new ServiceRows(old.columns, old.since, until, old.known).asRow());
            if (old.since < Math.min(until, unseen)) {
                takenUntil.merge(old.columns.select(key), Math.min(until, unseen), Math::max);
            }
        }
        for (ServiceRows added : fresh.values()) {
            long since = Math.max(
                    Math.max(added.since, underWay.start()),
                    takenUntil.getOrDefault(added.columns.select(key), EventTime.BEGINNING));
            if (since < added.until) {
                all.add(new ServiceRows(added.columns, since, added.until, unseen).asRow());
            }
        }
        var revised = new VersionedRosterTable(hierarchy);
        revised.rows.add(Batch.at(EventTime.BEGINNING, BoxedRow.toColumns(types, all), all.size()));
        return revised;
    }

    private List<ServiceRows> services() {
        Roster roster = roster();
        List<Column> columns = roster.leaves().columns();
        return IntStream.range(0, roster.size())
                .mapToObj(leaf -> {
                    Span span = roster.inService(leaf, new Span(EventTime.BEGINNING, EventTime.END));
                    return new ServiceRows(
                            BoxedRow.of(columns, leaf), span.start(), span.end(), roster.knownFrom(leaf));
                })
                .toList();
    }

    @Override
    public void save(StateWriter out) {
        rows.save(out);
    }

    @Override
    public void restore(StateReader in) {
        rows.restore(in);
    }

    @Override
    public long footprint() {
        return rows.footprint();
    }
}
