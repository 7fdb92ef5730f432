package weir.init.draft;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.held.Row;
import weir.api.syntax.Quoted;
import weir.api.time.Timestamps;
import weir.init.guess.Cadence;
import weir.init.guess.Counter;
import weir.init.guess.Fleet;
import weir.init.guess.Service;
import weir.init.sample.Attribute;
import weir.init.sample.Reading;

/** The guesses in words, for the script and for the terminal. */
public final class Findings {
    private static final int MOST_OUTAGES_READ = 1_000_000;
    private static final int MOST_OUTAGES_SHOWN = 5;

    private record Outage(String node, long since, @Nullable Long until) {}

    private Findings() {}

    public static String hierarchy(Fleet fleet) {
        List<String> levels = fleet.hierarchy().stream().map(Attribute::name).toList();
        return levels.isEmpty()
                ? "one device"
                : Words.count(fleet.key().tracks().size(), "device") + ", by " + String.join(" above ", levels);
    }

    public static String evidence(Fleet fleet) {
        Counter counter = fleet.counter();
        Cadence cadence = fleet.cadence();
        if (counter != null) {
            return counter.column().name() + " numbers each device's rows, and skips "
                    + Words.count(counter.skipped(), "number");
        }
        if (fleet.isBlurred()) {
            return Words.share(fleet.key().tracks().repeats())
                    + " of the rows have the time of their device's last, so a lost one would not show";
        }
        if (cadence == null) {
            return "the rows come on no timer and have no numbers, so a lost one would not show";
        }
        if (!cadence.isShared() && fleet.given() != null) {
            return "the devices have periods of their own, which the roster lacks; give it a column of them, and name that in the option every";
        }
        String every = cadence.isShared()
                ? "every " + Words.duration(cadence.longest(), fleet.countsTicks())
                : "on a period of its own";
        return cadence.isTruthful()
                ? "each device reports " + every + " (" + Words.share(cadence.onTime()) + " of the rows come on time)"
                : "devices report " + every + ", but " + Words.share(cadence.hasty())
                        + " of the rows come much sooner, so a lost one would not show";
    }

    /** The guesses that could make a result wrong without a sign. */
    public static List<String> cautions(Fleet fleet) {
        var cautions = new ArrayList<>(fleet.sample().doubts());
        long retired = fleet.services().stream()
                .filter(service -> fleet.comeAndGo() && service.until() != null)
                .map(Service::device)
                .distinct()
                .count();
        if (retired > 0) {
            cautions.add(Words.count(retired, "device")
                    + " fell silent for good, and are taken to be out of service from then on.");
        }
        if (!fleet.services().isEmpty()) {
            cautions.add("The roster lacks any device that "
                    + (fleet.sample().isWhole() ? "never spoke." : "is not in these first rows."));
        }
        return cautions.stream()
                .map(caution -> "check: " + caution.replaceAll("\\p{Cc}", " "))
                .toList();
    }

    /** The longest outages that the draft's own declarations show. Those that devices of one node share count once. */
    public static List<String> outages(Fleet fleet, String stream, String declarations, Reading reading) {
        List<Attribute> node = Stream.concat(Stream.ofNullable(fleet.levels().title()), fleet.hierarchy().stream())
                .limit(1)
                .toList();
        String named = node.isEmpty()
                ? "''"
                : Quoted.text(fleet.hierarchy().get(0).name() + " ") + " || "
                        + Quoted.name(node.get(0).name());
        Batch rows = reading.rows(
                declarations + "SELECT " + named + ", \"since\", \"until\" FROM GAPS(" + Quoted.name(stream) + ")",
                MOST_OUTAGES_READ);
        var devices = new LinkedHashMap<Outage, Integer>();
        for (Row row : Row.allOf(rows.columns(), rows.size())) {
            var outage = new Outage(String.valueOf(row.get(0)), (Long) requireNonNull(row.get(1)), (Long) row.get(2));
            devices.merge(outage, 1, Integer::sum);
            if (outage.until != null) {
                devices.computeIfPresent(
                        new Outage(outage.node, outage.since, null), (open, count) -> count == 1 ? null : count - 1);
            }
        }
        long end = fleet.key().tracks().last();
        ToLongFunction<Outage> length = outage -> Objects.requireNonNullElse(outage.until, end) - outage.since;
        // The instants at a sample's edges, which no neighbour proves, are no outages to speak of.
        List<Outage> longest = devices.keySet().stream()
                .filter(outage -> length.applyAsLong(outage)
                        > fleet.timer().map(Cadence::longest).orElse(2L) / 2)
                .sorted(Comparator.comparingLong(length).reversed())
                .toList();
        LongFunction<String> shown = time -> fleet.countsTicks()
                ? Long.toString(time)
                : Timestamps.format(time, reading.session().zone());
        var lines = new ArrayList<>(List.of(Words.count(longest.size(), "outage")
                + (longest.size() > MOST_OUTAGES_SHOWN
                        ? ", of which the longest are:"
                        : longest.isEmpty() ? "" : ":")));
        longest.stream()
                .limit(MOST_OUTAGES_SHOWN)
                .forEach(outage -> lines.add("  "
                        + (outage.node.isEmpty()
                                ? ""
                                : outage.node.replaceAll("\\p{Cc}", " ") + ", "
                                        + Words.count(devices.getOrDefault(outage, 0), "device") + ", ")
                        + "from " + shown.apply(outage.since)
                        + (outage.until == null ? " on" : " until " + shown.apply(outage.until))));
        return lines;
    }
}
