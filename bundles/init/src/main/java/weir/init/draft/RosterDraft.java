package weir.init.draft;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.io.StringWriter;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Type;
import weir.api.time.Timestamps;
import weir.init.guess.DeviceServicePeriod;
import weir.init.guess.GuessedStream;
import weir.init.sample.DraftColumnDeclaration;

/** A roster that is drawn from the rows. */
final class RosterDraft {
    static final String PERIOD = "report_period";

    private final GuessedStream fleet;
    private final ZoneId zone;
    private final List<DraftColumnDeclaration> columns = new ArrayList<>();
    private final List<Function<DeviceServicePeriod, @Nullable Object>> cells = new ArrayList<>();

    RosterDraft(GuessedStream fleet, ZoneId zone) {
        this.fleet = fleet;
        this.zone = zone;
        Stream.concat(
                        fleet.hierarchy().stream(),
                        Stream.ofNullable(fleet.levels().title()))
                .forEach(level -> add(
                        level.name(), level.type(), service -> level.values().value(service.row())));
        fleet.timer()
                .filter(timer -> !timer.isShared())
                .ifPresent(timer -> add(
                        PERIOD,
                        Type.STRING,
                        service ->
                                DraftCommentWording.duration(timer.periods()[service.device()], fleet.countsTicks())));
        add("since", fleet.time().type(), service -> shown(service.since()));
        add("until", fleet.time().type(), service -> shown(service.until()));
    }

    private void add(String name, Type type, Function<DeviceServicePeriod, @Nullable Object> cell) {
        columns.add(new DraftColumnDeclaration(name, type, List.of(name), null));
        cells.add(cell);
    }

    /** A local time stays one, so that it moves with the rows when the script is given their zone. */
    private @Nullable Object shown(@Nullable Long time) {
        if (time == null || fleet.countsTicks()) {
            return time;
        }
        return fleet.sample().hasLocalTimes()
                ? LocalDateTime.ofInstant(Instant.ofEpochMilli(time), zone).toString()
                : Timestamps.format(time, zone);
    }

    List<DraftColumnDeclaration> columns() {
        return columns;
    }

    /** CSV cannot both keep a name as it is and keep a spreadsheet from running it. */
    String extension() {
        return rows().flatMap(List::stream)
                        .anyMatch(cell -> cell.matches("(?s)[-=+@\\s].*|.*\\s") && !cell.matches("-\\d+"))
                ? "jsonl"
                : "csv";
    }

    String text() throws IOException {
        var text = new StringWriter();
        if (extension().equals("csv")) {
            try (CsvWriter csv =
                    CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(text)) {
                csv.writeRecord(
                        columns.stream().map(DraftColumnDeclaration::name).toList());
                rows().forEach(csv::writeRecord);
            }
        } else {
            try (JsonGenerator json =
                    new JsonFactory().setRootValueSeparator("\n").createGenerator(text)) {
                for (List<String> row : rows().toList()) {
                    json.writeStartObject();
                    for (int column = 0; column < row.size(); column++) {
                        json.writeStringField(
                                columns.get(column).name(), row.get(column).isEmpty() ? null : row.get(column));
                    }
                    json.writeEndObject();
                }
                json.writeRaw('\n');
            }
        }
        return text.toString();
    }

    private Stream<List<String>> rows() {
        return fleet.services().stream()
                .map(service -> cells.stream()
                        .map(cell -> Objects.toString(cell.apply(service), ""))
                        .toList())
                .sorted(Comparator.comparing(row -> String.join("\0", row)));
    }
}
