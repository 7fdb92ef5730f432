package weir.completeness.roster;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.held.Pile;
import weir.api.held.Row;
import weir.api.operator.Refresh;
import weir.api.time.EventTime;
import weir.api.time.Span;

/**
 * Takes a refreshed table into a roster. Earlier times stay as they were, so a row finds the same leaf in whichever step and however
 * late it is looked up. Leaves keep their numbers: one that has gone is retired, and a new one is appended.
 */
public final class Revision {
    private record Service(Row columns, long since, long until) {
        /** What must agree for two to be one leaf from a time on. */
        Row identityFrom(long time) {
            return columns.plus(Row.ofValues(Math.max(since, time)));
        }

        boolean lastsBeyond(long time) {
            return until > Math.max(since, time);
        }
    }

    private Revision() {}

    /** @throws RunException if the new rows make no roster */
    public static Pile of(Hierarchy hierarchy, Pile known, Refresh refresh, String stream) {
        long from = refresh.unseen().getOrDefault(stream, EventTime.BEGINNING);
        var fresh = new LinkedHashMap<Row, Service>();
        servicesIn(new Roster(hierarchy, refresh.rows())).stream()
                .filter(service -> service.lastsBeyond(from))
                .forEach(service -> fresh.put(service.identityFrom(from), service));
        var all = new ArrayList<Row>();
        for (Service old : servicesIn(new Roster(hierarchy, known.rows()))) {
            Service same = old.lastsBeyond(from) ? fresh.remove(old.identityFrom(from)) : null;
            all.add(row(
                    old.columns,
                    old.since,
                    same != null ? same.until : Math.min(old.until, Math.max(old.since, from))));
        }
        fresh.values().forEach(added -> all.add(row(added.columns, Math.max(added.since, from), added.until)));
        List<Type> types = hierarchy.table().schema().types();
        var revised = new Pile(types);
        revised.add(Batch.at(EventTime.BEGINNING, Row.toColumns(types, all), all.size()));
        return revised;
    }

    private static List<Service> servicesIn(Roster roster) {
        List<Column> columns = roster.leaves().columns();
        return IntStream.range(0, roster.size())
                .mapToObj(leaf -> {
                    Span span = roster.inService(leaf, new Span(EventTime.BEGINNING, EventTime.END));
                    return new Service(Row.of(columns, leaf), span.start(), span.end());
                })
                .toList();
    }

    private static Row row(Row columns, long since, long until) {
        return columns.plus(Row.ofValues(since, until));
    }
}
