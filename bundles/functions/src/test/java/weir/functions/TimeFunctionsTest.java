package weir.functions;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.functions.FunctionCallHarness.call;
import static weir.functions.FunctionCallHarness.objection;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.WeekFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.plan.Expression;

class TimeFunctionsTest {
    private static final Expression TIME = FunctionCallHarness.column(0, Type.TIMESTAMP);

    private final FunctionCallHarness berlin = new FunctionCallHarness("Europe/Berlin");

    private static Instant at(String text) {
        return OffsetDateTime.parse(text).toInstant();
    }

    private static long millis(String text) {
        return at(text).toEpochMilli();
    }

    /** Instants from 1960 on, in runs that cross a change of the clock in either direction. */
    private static List<ZonedDateTime> timesIn(ZoneId zone) {
        var random = new Random(1);
        var times = new ArrayList<ZonedDateTime>();
        for (int run = 0; run < 150; run++) {
            Instant start = Instant.ofEpochMilli(random.nextLong(-300_000_000_000L, 2_500_000_000_000L));
            var change = zone.getRules().nextTransition(start);
            Instant middle = change == null || run % 2 == 0 ? start : change.getInstant();
            for (long distance : new long[] {-1, 0, -1, 1, random.nextInt(200_000_000) - 100_000_000L}) {
                times.add(middle.plusMillis(distance).atZone(zone));
            }
        }
        return times;
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTC", "Europe/Berlin", "America/Sao_Paulo", "Asia/Kathmandu", "Australia/Lord_Howe"})
    void partsAndStartsAgreeWithJavaTime(String name) {
        var calls = new FunctionCallHarness(name);
        List<ZonedDateTime> times = timesIn(calls.zone());
        Column column = Column.of(
                Type.TIMESTAMP,
                times.stream().map(time -> time.toInstant().toEpochMilli()).toList());
        Map<String, ToLongFunction<ZonedDateTime>> parts = Map.ofEntries(
                Map.entry("year", ZonedDateTime::getYear),
                Map.entry("quarter", time -> time.get(IsoFields.QUARTER_OF_YEAR)),
                Map.entry("month", ZonedDateTime::getMonthValue),
                Map.entry("week", time -> time.get(WeekFields.ISO.weekOfWeekBasedYear())),
                Map.entry("isoyear", time -> time.get(WeekFields.ISO.weekBasedYear())),
                Map.entry("day", ZonedDateTime::getDayOfMonth),
                Map.entry("hour", ZonedDateTime::getHour),
                Map.entry("minute", ZonedDateTime::getMinute),
                Map.entry("second", ZonedDateTime::getSecond),
                Map.entry("millisecond", time -> time.getSecond() * 1000L + time.get(ChronoField.MILLI_OF_SECOND)),
                Map.entry("dow", time -> time.get(WeekFields.SUNDAY_START.dayOfWeek()) - 1L),
                Map.entry("dayofweek", time -> time.get(WeekFields.SUNDAY_START.dayOfWeek())),
                Map.entry("isodow", time -> time.get(ChronoField.DAY_OF_WEEK)),
                Map.entry("doy", ZonedDateTime::getDayOfYear),
                Map.entry("epoch", ZonedDateTime::toEpochSecond));
        parts.forEach((part, oracle) -> assertThat(calls.run(call("extract", part, TIME), column))
                .as(part)
                .isEqualTo(times.stream().map(oracle::applyAsLong).toList())
                .isEqualTo(calls.run(call(part, TIME), column)));
        Map<String, UnaryOperator<LocalDate>> starts = Map.of(
                "day", date -> date,
                "week", date -> date.with(DayOfWeek.MONDAY),
                "month", date -> date.withDayOfMonth(1),
                "quarter", date -> LocalDate.of(date.getYear(), date.getMonth().firstMonthOfQuarter(), 1),
                "year", date -> date.withDayOfYear(1));
        starts.forEach((unit, oracle) -> assertThat(calls.run(call("date_trunc", unit, TIME), column))
                .as(unit)
                .isEqualTo(times.stream()
                        .map(time -> oracle.apply(time.toLocalDate())
                                        .atStartOfDay(calls.zone())
                                        .toEpochSecond()
                                * 1000)
                        .toList()));
        assertThat(calls.run(call("date", TIME), column)).isEqualTo(calls.run(call("date_trunc", "day", TIME), column));
    }

    @Test
    void anHourStartsOnTheLocalClockAndKeepsItsOffset() {
        assertThat(berlin.value("date_trunc", "hour", at("2024-10-27T02:30+01:00")))
                .isEqualTo(millis("2024-10-27T02:00+01:00"));
        assertThat(new FunctionCallHarness("Asia/Kathmandu").value("date_trunc", "hour", at("2024-01-01T10:20+05:45")))
                .isEqualTo(millis("2024-01-01T10:00+05:45"));
    }

    @Test
    void daysAndMonthsFollowTheCalendarAndHoursDoNot() {
        Instant noon = at("2024-03-30T12:00+01:00");
        Instant nextNoon = at("2024-03-31T12:00+02:00");
        assertThat(berlin.value("add_time", noon, 1, "DAY")).isEqualTo(nextNoon.toEpochMilli());
        assertThat(berlin.value("add_time", noon, 24, "HOUR")).isEqualTo(millis("2024-03-31T13:00+02:00"));
        assertThat(berlin.value("timestampadd", "month", -1, nextNoon)).isEqualTo(millis("2024-02-29T12:00+01:00"));
        assertThat(berlin.value("timestampadd", "years", 1, noon)).isEqualTo(millis("2025-03-30T12:00+02:00"));
        assertThat(berlin.value("timestampdiff", "day", noon, nextNoon)).isEqualTo(1L);
        assertThat(berlin.value("timestampdiff", "hour", nextNoon, noon.plusMillis(1)))
                .isEqualTo(-22L);
        assertThat(berlin.value("timestampdiff", "quarter", noon, at("2024-09-30T11:59+02:00")))
                .isEqualTo(1L);
        berlin.fails(call("add_time", noon, Long.MAX_VALUE, "WEEK"), "too far");
        berlin.fails(call("add_time", noon, 5_000_000_000L, "MONTH"), "too far");
    }

    @Test
    void textIsReadAndWrittenByAPattern() {
        assertThat(berlin.value("to_timestamp", "3 JAN 2024 01:05 pm", "d MMM yyyy hh:mm a"))
                .isEqualTo(millis("2024-01-03T13:05+01:00"));
        assertThat(berlin.value("to_timestamp", "03.07.2024", "dd.MM.uuuu"))
                .isEqualTo(millis("2024-07-03T00:00+02:00"));
        assertThat(berlin.value("to_timestamp", "20240703 10 -05", "yyyyMMdd HH X"))
                .isEqualTo(millis("2024-07-03T15:00Z"));
        assertThat(berlin.value("to_timestamp", 1_700_000_000.123)).isEqualTo(1_700_000_000_123L);
        assertThat(berlin.value("date_format", at("2024-07-03T22:30Z"), "EEE d MMMM HH:mm"))
                .isEqualTo("Thu 4 July 00:30");
        berlin.fails(call("to_timestamp", "30.02.2024", "dd.MM.yyyy"), "'30.02.2024'");
        berlin.fails(call("to_timestamp", Double.NaN), "TIMESTAMP");
    }

    @Test
    void aTimeThatComesTwiceIsTheEarlierWithAWarning() {
        assertThat(berlin.value("to_timestamp", "2024-10-27 02:30+01:00")).isEqualTo(millis("2024-10-27T02:30+01:00"));
        assertThat(berlin.warned).isEmpty();
        assertThat(berlin.value("to_timestamp", "2024-10-27 02:30")).isEqualTo(millis("2024-10-27T02:30+02:00"));
        assertThat(berlin.value("to_timestamp", "27.10.24 02:30", "dd.MM.yy HH:mm"))
                .isEqualTo(millis("2024-10-27T02:30+02:00"));
        assertThat(berlin.value("make_timestamp", 2024, 10, 27, 2, 30, 0.0))
                .isEqualTo(millis("2024-10-27T02:30+02:00"));
        assertThat(berlin.warned).hasSize(3);
    }

    @Test
    void aWrongUnitOrPatternIsRefusedBeforeAnyRow() {
        assertThat(objection(call("extract", "huor", TIME)).orElseThrow()).contains("did you mean 'hour'?");
        assertThat(objection(call("date_trunc", "fortnight", TIME)).orElseThrow())
                .contains("choose from millisecond");
        assertThat(objection(call("date_trunc", FunctionCallHarness.column(1, Type.STRING), TIME))
                        .orElseThrow())
                .contains("constant");
        assertThat(objection(call("date_format", TIME, "YYYY-MM-dd")).orElseThrow())
                .contains("year of a week");
        assertThat(objection(call("date_format", TIME, "yyyy-MM-DD")).orElseThrow())
                .contains("day of the year");
        assertThat(objection(call("date_format", TIME, "HH24:MI")).orElseThrow())
                .contains("not valid");
        assertThat(objection(call("to_timestamp", "", "yyyy-MM-dd hh:mm")).orElseThrow())
                .contains("12-hour");
        assertThat(objection(call("to_timestamp", "", "HH:mm")).orElseThrow()).contains("whole date");
        assertThat(objection(call("to_timestamp", "", "yyyy-MM-dd mm")).orElseThrow())
                .contains("from its hour down");
        assertThat(objection(call("to_char", TIME, "DD at HH24")).orElseThrow())
                .contains("no known field at 'at HH24'");
        assertThat(objection(call("to_char", TIME, "yyyy-MM-dd HH:mm")).orElseThrow())
                .contains("MI the minute");
    }
}
