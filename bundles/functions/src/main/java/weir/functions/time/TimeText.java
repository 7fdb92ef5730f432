package weir.functions.time;

import static weir.api.data.Type.DOUBLE;
import static weir.api.data.Type.STRING;
import static weir.api.data.Type.TIMESTAMP;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Optional;
import weir.api.function.Evaluator;
import weir.api.function.Signature;
import weir.api.plugin.Surroundings;
import weir.api.problem.Warnings;
import weir.api.time.Timestamps;
import weir.functions.kernel.Definition;
import weir.functions.kernel.Row;
import weir.functions.kernel.Site;

/** Timestamps to and from text. */
public final class TimeText {
    private TimeText() {}

    public static List<Definition> definitions() {
        return List.of(
                Definition.of(
                                "to_timestamp",
                                "The timestamp at a number of seconds since 1970, or in a text.",
                                List.of(
                                        Signature.of(TIMESTAMP, DOUBLE),
                                        Signature.of(TIMESTAMP, STRING),
                                        Signature.of(TIMESTAMP, STRING, STRING)),
                                TimeText::toTimestamp)
                        .objecting(arguments -> arguments.size() > 1
                                ? TimePattern.objection(arguments.get(1), true)
                                : Optional.empty()),
                Definition.of(
                                "to_char",
                                "A timestamp as text, by a template in PostgreSQL's notation.",
                                List.of(Signature.of(STRING, TIMESTAMP, STRING)),
                                TimeText::fillIn)
                        .objecting(arguments -> Template.objection(arguments.get(1))),
                Definition.of(
                                "date_format",
                                "A timestamp as text, by a java.time pattern.",
                                List.of(Signature.of(STRING, TIMESTAMP, STRING)),
                                TimeText::format)
                        .objecting(arguments -> TimePattern.objection(arguments.get(1), false)));
    }

    private static Evaluator fillIn(Site site) {
        var template = new Template(site.text(1));
        return site.byRow((row, results) -> results.addString(
                template.format(Instant.ofEpochMilli(row.getLong(0)).atZone(site.zone()))));
    }

    private static Evaluator format(Site site) {
        var pattern = new TimePattern(site.text(1));
        return site.byRow((row, results) -> {
            try {
                results.addString(
                        pattern.format(Instant.ofEpochMilli(row.getLong(0)).atZone(site.zone())));
            } catch (DateTimeException tooWide) {
                throw row.failure("the time does not fit the pattern; give the field more letters");
            }
        });
    }

    private static Evaluator toTimestamp(Site site) {
        if (site.type(0) == DOUBLE) {
            return site.byRow((row, results) -> {
                double seconds = row.getDouble(0);
                results.addLong(
                        TimeRange.checked(Double.isNaN(seconds) ? Long.MAX_VALUE : Math.round(seconds * 1000), row));
            });
        }
        if (site.arguments().size() == 1) {
            return site.byRow((row, results) -> results.addLong(readIso(row, site.surroundings())));
        }
        var pattern = new TimePattern(site.text(1));
        return site.byRow((row, results) -> results.addLong(read(row, pattern, site.surroundings())));
    }

    private static long read(Row row, TimePattern pattern, Surroundings surroundings) {
        try {
            TemporalAccessor fields = pattern.parse(row.getString(0));
            ZoneId stated = fields.query(TemporalQueries.offset());
            stated = stated == null ? fields.query(TemporalQueries.zoneId()) : stated;
            ZoneId zone = stated == null ? surroundings.zone() : stated;
            long millis = TimePattern.localTime(fields).atZone(zone).toInstant().toEpochMilli();
            if (comesTwice(millis, zone)) {
                warnOfAmbiguity(row.getString(0), zone, surroundings.warnings());
            }
            return TimeRange.checked(millis, row);
        } catch (DateTimeException | ArithmeticException mismatch) {
            throw row.failure(
                    "the text is no time in this pattern; mend the pattern, or pass over such text with CASE");
        }
    }

    /** The first argument, read as a script's own timestamps are. */
    public static long readIso(Row row, Surroundings surroundings) {
        String text = row.getString(0);
        long millis = Timestamps.parse(text, surroundings.zone())
                .orElseThrow(
                        () -> row.failure(
                                "the text is no time like '2024-03-31 14:30:00'; TO_TIMESTAMP(text, pattern) reads other forms"));
        // Text with an offset of its own means the same in every zone.
        if (comesTwice(millis, surroundings.zone())
                && !Timestamps.parse(text, ZoneOffset.MIN).equals(Timestamps.parse(text, ZoneOffset.MAX))) {
            warnOfAmbiguity(text, surroundings.zone(), surroundings.warnings());
        }
        return millis;
    }

    static boolean comesTwice(long millis, ZoneId zone) {
        return zone.getRules()
                        .getValidOffsets(LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), zone))
                        .size()
                > 1;
    }

    static void warnOfAmbiguity(String text, ZoneId zone, Warnings warnings) {
        warnings.warn(
                "ambiguous local times", "'" + text + "' comes twice in " + zone + ", and is taken as the earlier");
    }
}
