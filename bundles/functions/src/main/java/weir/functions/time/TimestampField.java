package weir.functions.time;

import java.time.temporal.IsoFields;
import java.util.Arrays;
import java.util.Optional;

/** What EXTRACT can take from a timestamp. */
enum TimestampField {
    MILLENNIUM("The millennium, from the year 1,"),
    CENTURY("The century, from the year 1,"),
    DECADE("The year, divided by 10,"),
    YEAR("The year"),
    QUARTER("The quarter, 1 to 4,"),
    MONTH("The month, 1 to 12,"),
    WEEK("The ISO week, 1 to 53,"),
    DAY("The day of the month"),
    HOUR("The hour, 0 to 23,"),
    MINUTE("The minute, 0 to 59,"),
    SECOND("The whole second, 0 to 59,"),
    MILLISECOND("The millisecond of the minute, 0 to 59999,"),
    MICROSECONDS("The microsecond of the minute, always a multiple of 1000,"),
    TIMEZONE("The offset from UTC, in seconds,"),
    DOW("The day of the week, from Sunday as 0,"),
    ISODOW("The day of the week, from Monday as 1,"),
    DAYOFWEEK("The day of the week, from Sunday as 1,"),
    DOY("The day of the year, from 1,"),
    ISOYEAR("The year of the ISO week"),
    EPOCH("The whole seconds since 1970");

    private final String meaning;

    TimestampField(String meaning) {
        this.meaning = meaning;
    }

    static Optional<TimestampField> named(String word) {
        String name = CalendarUnit.named(word).map(CalendarUnit::name).orElse(word);
        return Arrays.stream(values())
                .filter(part -> part.name().equalsIgnoreCase(name))
                .findFirst();
    }

    String help() {
        return meaning + " of a timestamp.";
    }

    long of(long millis, ZonedCalendarArithmetic calendar) {
        return switch (this) {
            case MILLENNIUM -> Math.floorDiv(YEAR.of(millis, calendar) + 999, 1000);
            case CENTURY -> Math.floorDiv(YEAR.of(millis, calendar) + 99, 100);
            case DECADE -> Math.floorDiv(YEAR.of(millis, calendar), 10);
            case MICROSECONDS -> MILLISECOND.of(millis, calendar) * 1000;
            case TIMEZONE -> (calendar.wallClock(millis) - millis) / 1000;
            case YEAR -> calendar.date(millis).getYear();
            case QUARTER -> (calendar.date(millis).getMonthValue() + 2) / 3;
            case MONTH -> calendar.date(millis).getMonthValue();
            case WEEK -> calendar.date(millis).getLong(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            case DAY -> calendar.date(millis).getDayOfMonth();
            case HOUR -> calendar.millisOfDay(millis) / 3_600_000;
            case MINUTE -> calendar.millisOfDay(millis) / 60_000 % 60;
            case SECOND -> calendar.millisOfDay(millis) / 1_000 % 60;
            case MILLISECOND -> calendar.millisOfDay(millis) % 60_000;
            case DOW -> ISODOW.of(millis, calendar) % 7;
            case DAYOFWEEK -> DOW.of(millis, calendar) + 1;
            case ISODOW -> calendar.date(millis).getDayOfWeek().getValue();
            case DOY -> calendar.date(millis).getDayOfYear();
            case ISOYEAR -> calendar.date(millis).getLong(IsoFields.WEEK_BASED_YEAR);
            case EPOCH -> Math.floorDiv(millis, 1_000);
        };
    }
}
