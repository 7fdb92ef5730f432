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
import weir.api.syntax.CqlQuoting;
import weir.api.time.Timestamps;
import weir.init.guess.DeviceServicePeriod;
import weir.init.guess.GuessedReportingPeriod;
import weir.init.guess.GuessedSequenceColumn;
import weir.init.guess.GuessedStream;
import weir.init.sample.SampleColumn;
import weir.init.sample.SampleQueryRunner;
import weir.support.rows.BoxedRow;

/** The guesses in words, for the script and for the terminal. */
public final class StreamGuessExplanations {
    private static final int MOST_OUTAGES_READ = 1_000_000;
    private static final int MOST_OUTAGES_SHOWN = 5;

    private record GuessedOutage(
            String node, long since, @Nullable Long until) {}

    private StreamGuessExplanations() {}

    public static String hierarchy(GuessedStream fleet) {
        List<String> levels = fleet.hierarchy().stream().map(SampleColumn::name).toList();
        return levels.isEmpty()
                ? "one device"
                : DraftCommentWording.count(fleet.key().rowsByDevice().size(), "device") + ", by "
                        + String.join(" above ", levels);
    }

    public static String evidence(GuessedStream fleet) {
        GuessedSequenceColumn sequenceColumn = fleet.sequenceColumn();
        GuessedReportingPeriod reportingPeriod = fleet.reportingPeriod();
        if (sequenceColumn != null) {
            return sequenceColumn.column().name() + " numbers each device's rows, and skips "
                    + DraftCommentWording.count(sequenceColumn.skipped(), "number");
        }
        if (fleet.isBlurred()) {
            return DraftCommentWording.share(fleet.key().rowsByDevice().repeats())
                    + " of the rows have the time of their device's last, so a lost one would not show";
        }
        if (reportingPeriod == null) {
            return "the rows come on no timer and have no numbers, so a lost one would not show";
        }
        if (!reportingPeriod.isShared() && fleet.given() != null) {
            return "the devices have periods of their own, which the roster lacks; give it a column of them, and name that in the option every";
        }
        String every = reportingPeriod.isShared()
                ? "every " + DraftCommentWording.duration(reportingPeriod.longest(), fleet.countsTicks())
                : "on a period of its own";
        return reportingPeriod.isTruthful()
                ? "each device reports " + every + " (" + DraftCommentWording.share(reportingPeriod.onTime())
                        + " of the rows come on time)"
                : "devices report " + every + ", but " + DraftCommentWording.share(reportingPeriod.hasty())
                        + " of the rows come much sooner, so a lost one would not show";
    }

    /** The guesses that could make a result wrong without a sign. */
    public static List<String> cautions(GuessedStream fleet) {
        var cautions = new ArrayList<>(fleet.sample().doubts());
        long retired = fleet.services().stream()
                .filter(service -> fleet.comeAndGo() && service.until() != null)
                .map(DeviceServicePeriod::device)
                .distinct()
                .count();
        if (retired > 0) {
            cautions.add(DraftCommentWording.count(retired, "device")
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
    public static List<String> outages(
            GuessedStream fleet, String stream, String declarations, SampleQueryRunner runner) {
        List<SampleColumn> node = Stream.concat(Stream.ofNullable(fleet.levels().title()), fleet.hierarchy().stream())
                .limit(1)
                .toList();
        String named = node.isEmpty()
                ? "''"
                : CqlQuoting.text(fleet.hierarchy().get(0).name() + " ") + " || "
                        + CqlQuoting.name(node.get(0).name());
        Batch rows = runner.rows(
                declarations + "SELECT " + named + ", \"since\", \"until\" FROM GAPS(" + CqlQuoting.name(stream) + ")",
                MOST_OUTAGES_READ);
        var devices = new LinkedHashMap<GuessedOutage, Integer>();
        for (BoxedRow row : BoxedRow.allOf(rows.columns(), rows.size())) {
            var outage =
                    new GuessedOutage(String.valueOf(row.get(0)), (Long) requireNonNull(row.get(1)), (Long) row.get(2));
            devices.merge(outage, 1, Integer::sum);
            if (outage.until != null) {
                devices.computeIfPresent(
                        new GuessedOutage(outage.node, outage.since, null),
                        (open, count) -> count == 1 ? null : count - 1);
            }
        }
        long end = fleet.key().rowsByDevice().last();
        ToLongFunction<GuessedOutage> length = outage -> Objects.requireNonNullElse(outage.until, end) - outage.since;
        // The instants at a sample's edges, which no neighbour proves, are no outages to speak of.
        List<GuessedOutage> longest = devices.keySet().stream()
                .filter(outage -> length.applyAsLong(outage)
                        > fleet.timer().map(GuessedReportingPeriod::longest).orElse(2L) / 2)
                .sorted(Comparator.comparingLong(length).reversed())
                .toList();
        LongFunction<String> shown = time -> fleet.countsTicks()
                ? Long.toString(time)
                : Timestamps.format(time, runner.session().zone());
        var lines = new ArrayList<>(List.of(DraftCommentWording.count(longest.size(), "outage")
                + (longest.size() > MOST_OUTAGES_SHOWN
                        ? ", of which the longest are:"
                        : longest.isEmpty() ? "" : ":")));
        longest.stream()
                .limit(MOST_OUTAGES_SHOWN)
                .forEach(outage -> lines.add("  "
                        + (outage.node.isEmpty()
                                ? ""
                                : outage.node.replaceAll("\\p{Cc}", " ") + ", "
                                        + DraftCommentWording.count(devices.getOrDefault(outage, 0), "device") + ", ")
                        + "from " + shown.apply(outage.since)
                        + (outage.until == null ? " on" : " until " + shown.apply(outage.until))));
        return lines;
    }
}
