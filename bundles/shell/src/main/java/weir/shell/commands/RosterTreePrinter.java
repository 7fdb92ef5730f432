package weir.shell.commands;

import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.time.Timestamps;
import weir.shell.RecentOutages;
import weir.support.rows.BoxedRow;

/** Draws a roster as a tree. A node with no gap under it is one line. */
final class RosterTreePrinter {
    private final List<String> levels;
    private final Map<BoxedRow, List<RecentOutages.LeafOutages>> gapsByPath;
    private final UnaryOperator<@Nullable Object> times;
    private final StringBuilder text = new StringBuilder();

    RosterTreePrinter(List<String> levels, RecentOutages.OutageLog log, ZoneId zone) {
        this.levels = levels;
        Schema schema = log.schema();
        int[] places = levels.stream()
                .mapToInt(
                        level -> schema.indexOf(schema.find(level).orElseThrow().name()))
                .toArray();
        gapsByPath = log.leaves().stream()
                .collect(Collectors.groupingBy(leaf -> leaf.columns().select(places)));
        boolean logical = schema.field("since").type() == Type.BIGINT;
        times = time -> time instanceof Long millis && !logical ? Timestamps.format(millis, zone) : time;
    }

    /** @param leaves their values of the levels */
    String of(String stream, List<BoxedRow> leaves) {
        var all = new TreeSet<BoxedRow>(levels.isEmpty() ? List.of(BoxedRow.EMPTY) : leaves);
        all.addAll(gapsByPath.keySet());
        draw(stream, List.copyOf(all), 0, "");
        return text.toString();
    }

    private void draw(String node, List<BoxedRow> leaves, int depth, String indent) {
        long troubled = leaves.stream().filter(gapsByPath::containsKey).count();
        text.append(TextTable.plain(node)).append("  ");
        if (troubled == 0) {
            text.append(depth == levels.size() ? "no gaps" : "no gaps in " + counted(leaves.size()))
                    .append('\n');
        } else if (depth == levels.size()) {
            text.append(outagesOf(gapsByPath.getOrDefault(leaves.get(0), List.of())))
                    .append('\n');
        } else {
            text.append("gaps in ")
                    .append(troubled)
                    .append(" of ")
                    .append(counted(leaves.size()))
                    .append('\n');
            var children = leaves.stream()
                    .collect(Collectors.groupingBy(
                            leaf -> leaf.slice(depth, depth + 1), TreeMap::new, Collectors.toList()));
            children.forEach((value, own) -> {
                boolean last = value.equals(children.lastKey());
                text.append(indent).append(last ? "└─ " : "├─ ");
                draw(levels.get(depth) + " " + value.get(0), own, depth + 1, indent + (last ? "   " : "│  "));
            });
        }
    }

    private String outagesOf(List<RecentOutages.LeafOutages> services) {
        List<RecentOutages.LoggedOutage> shown = services.stream()
                .flatMap(leaf -> leaf.latest().stream())
                .sorted(Comparator.comparingLong(RecentOutages.LoggedOutage::since))
                .toList();
        long earlier =
                services.stream().mapToLong(RecentOutages.LeafOutages::count).sum() - shown.size();
        return (earlier > 0 ? earlier + " earlier; " : "")
                + shown.stream()
                        .map(outage -> (outage.until() == null
                                        ? "OPEN since " + times.apply(outage.since())
                                        : times.apply(outage.since()) + " to " + times.apply(outage.until()))
                                + " (" + outage.reason() + ")")
                        .collect(Collectors.joining("; "));
    }

    private static String counted(int leaves) {
        return leaves + (leaves == 1 ? " leaf" : " leaves");
    }
}
