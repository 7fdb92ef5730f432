package weir.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import weir.api.data.Batch;
import weir.api.data.BatchBuilder;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.io.Decoder;
import weir.api.io.Encoder;
import weir.api.io.Endpoint;
import weir.api.io.Format;
import weir.api.io.Source;
import weir.api.live.Attempt;
import weir.api.live.Receiver;
import weir.api.plugin.Options;
import weir.api.problem.Place;
import weir.api.problem.Warnings;
import weir.api.syntax.ColumnDefinition;
import weir.api.syntax.Name;

/** A source or a sink as a test declares it. Columns are written as {@code name TYPE [FROM a+b] [FORMAT pattern]}. */
final class FakeEndpoint implements Endpoint {
    private static final Pattern COLUMN = Pattern.compile("(\\S+) (.+?)(?: FROM (.+?))?(?: FORMAT (.+))?");

    private final Format format;
    private final List<ColumnDefinition.Read> columns;
    private final Map<String, String> options = new HashMap<>();
    private final Map<String, String> settings = new HashMap<>();
    private final List<String> warned = new ArrayList<>();

    private FakeEndpoint(Format format, String... columns) {
        this.format = format;
        this.columns = Arrays.stream(columns).map(FakeEndpoint::column).toList();
    }

    static FakeEndpoint of(Format format, String... columns) {
        return new FakeEndpoint(format, columns);
    }

    static FakeEndpoint csv(String... columns) {
        return of(new CsvFormat(), columns);
    }

    static FakeEndpoint jsonl(String... columns) {
        return of(new JsonLinesFormat(), columns);
    }

    static FakeEndpoint json(String... columns) {
        return of(new JsonFormat(), columns);
    }

    FakeEndpoint with(String key, String value) {
        options.put(key, value);
        return this;
    }

    FakeEndpoint set(String key, String value) {
        settings.put(key, value);
        return this;
    }

    List<ColumnDefinition.Read> columns() {
        return columns;
    }

    List<String> warned() {
        return warned;
    }

    Decoder decoder() {
        return format.decoder(this, columns);
    }

    List<DecodedRecord> read(String text) {
        return read(text.getBytes(UTF_8));
    }

    List<DecodedRecord> read(byte[] bytes) {
        return DecodedRecord.allOf(decoder(), new InMemoryInput(bytes), 4096);
    }

    /** Each row's values with bars between them, or its flaws after an exclamation mark. */
    List<String> show(String text) {
        return show(text.getBytes(UTF_8));
    }

    List<String> show(byte[] bytes) {
        return read(bytes).stream().map(DecodedRecord::toString).toList();
    }

    /** The text that rows of boxed values are written as. */
    String write(List<? extends List<?>> rows) {
        var schema = new Schema(columns.stream()
                .map(column -> new Field(column.name().text(), column.type()))
                .toList());
        var batch = new BatchBuilder(schema.types());
        rows.forEach(row -> batch.addRow(0, new ArrayList<Object>(row)));
        var out = new ByteArrayOutputStream();
        try {
            Encoder encoder = format.encoder(this, schema, out);
            encoder.write(batch.build());
            encoder.finish();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return out.toString(UTF_8);
    }

    @Override
    public String name() {
        return "sample";
    }

    @Override
    public Options options() {
        return Options.of(options);
    }

    @Override
    public Path folder() {
        return Path.of("");
    }

    @Override
    public Format format(String fileName) {
        return format;
    }

    @Override
    public Options settings() {
        return Options.of(settings);
    }

    @Override
    public ZoneId zone() {
        return ZoneId.of(settings.getOrDefault("time_zone", "UTC"));
    }

    @Override
    public Clock clock() {
        return Clock.fixed(Instant.EPOCH, zone());
    }

    @Override
    public Warnings warnings() {
        return (topic, message) -> warned.add(message);
    }

    private static ColumnDefinition.Read column(String text) {
        Matcher parts = COLUMN.matcher(text);
        assertThat(parts.matches()).as(text).isTrue();
        boolean date = parts.group(2).equals("DATE");
        return new ColumnDefinition.Read(
                new Name(parts.group(1), Place.NOWHERE),
                date ? Type.TIMESTAMP : Type.valueOf(parts.group(2)),
                date,
                parts.group(3) == null ? List.of() : List.of(parts.group(3).split("\\+")),
                parts.group(4),
                false);
    }

    @Override
    public Source receiving(
            String fileName, List<ColumnDefinition.Read> columns, Map<String, Type> offered, Receiver receiver) {
        throw new UnsupportedOperationException("only a transport receives");
    }

    @Override
    public byte[] encode(String fileName, Schema schema, Batch rows) {
        throw new UnsupportedOperationException("only a transport sends");
    }

    @Override
    public void persist(Attempt attempt) {
        throw new UnsupportedOperationException("only a transport connects");
    }
}
