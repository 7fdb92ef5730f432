package weir.api.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import weir.api.operator.Loss;
import weir.api.syntax.Quoted;

/** Tells a user what a job's streams dropped. */
public final class LossSummary {
    private LossSummary() {}

    /** For each stream with losses: a count and the first example for each reason, and how to see them all. */
    public static List<String> of(List<Job.Intake> intakes) {
        var lines = new ArrayList<String>();
        for (Job.Intake intake : intakes) {
            if (intake.losses().isEmpty()) {
                continue;
            }
            long dropped = intake.losses().stream()
                    .filter(tally -> tally.first().reason().isDrop())
                    .mapToLong(Job.Tally::count)
                    .sum();
            lines.add(String.format(
                    Locale.ROOT, "%s: %s read, %,d dropped", intake.name(), rows(intake.read()), dropped));
            intake.losses().forEach(tally -> lines.add(line(tally)));
            if (dropped > 0) {
                lines.add("  to see every dropped row: SELECT * FROM DROPPED(" + asTyped(intake.name()) + ")");
            }
        }
        return lines;
    }

    private static String line(Job.Tally tally) {
        Loss first = tally.first();
        String reason = first.reason() == Loss.Reason.NULLED
                ? "kept with NULL for an unreadable cell"
                : first.reason().name().toLowerCase(Locale.ROOT);
        return String.format(
                Locale.ROOT,
                "  %,d %s, %sat %s %d: %s",
                tally.count(),
                reason,
                tally.count() == 1 ? "" : "the first ",
                first.reason() == Loss.Reason.SHED ? "row" : "line",
                first.position(),
                first.detail().replaceAll("\\p{Cc}", " "));
    }

    private static String rows(long count) {
        return String.format(Locale.ROOT, count == 1 ? "%d row" : "%,d rows", count);
    }

    private static String asTyped(String name) {
        return name.matches("[\\p{L}_][\\p{L}\\d_]*") ? name : Quoted.name(name);
    }
}
