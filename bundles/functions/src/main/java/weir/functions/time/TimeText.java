package weir.functions.time;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import weir.api.plugin.Surroundings;
import weir.api.time.Timestamps;
import weir.functions.kernel.Row;

/** Timestamps to and from text. */
public final class TimeText {
    private TimeText() {}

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
            warnOfAmbiguity(text, surroundings);
        }
        return millis;
    }

    private static boolean comesTwice(long millis, ZoneId zone) {
        return zone.getRules()
                        .getValidOffsets(LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), zone))
                        .size()
                > 1;
    }

    private static void warnOfAmbiguity(String text, Surroundings surroundings) {
        surroundings
                .warnings()
                .warn(
                        "ambiguous local times",
                        "'" + text + "' comes twice in " + surroundings.zone() + ", and is taken as the earlier");
    }
}
