package weir.api.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import weir.api.operator.Loss;
import weir.api.syntax.CqlQuoting;

/** Tells a user what a job's streams and queries dropped. */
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

    /** For each query that has set rows aside: a count and the first example for each reason. */
    public static List<String> ofQueries(List<Query> queries) {
        var lines = new ArrayList<String>();
        for (Query query : queries) {
            List<Job.Tally> losses = query.dropped().losses();
            if (!losses.isEmpty()) {
                lines.add(query.name() + ": "
                        + rows(losses.stream().mapToLong(Job.Tally::count).sum()) + " set aside");
            }
            for (Job.Tally tally : losses) {
                Loss first = tally.first();
                lines.add(String.format(
                                Locale.ROOT,
                                "  %,d %s%s: %s",
                                tally.count(),
                                first.reason().name().toLowerCase(Locale.ROOT),
                                first.raw().isEmpty()
                                        ? ""
                                        : (tally.count() == 1 ? ", the row " : ", the first ") + first.raw(),
                                first.detail())
                        .replaceAll("\\p{Cc}", " "));
            }
        }
        return lines;
    }

    private static String line(Job.Tally tally) {
        Loss first = tally.first();
        String reason = first.reason() == Loss.Reason.NULLED
                ? "kept with NULL for an unreadable cell"
                : first.reason() == Loss.Reason.GUESSED
                        ? "kept with a guessed time"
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
        return name.matches("[\\p{L}_][\\p{L}\\d_]*") ? name : CqlQuoting.name(name);
    }
}
