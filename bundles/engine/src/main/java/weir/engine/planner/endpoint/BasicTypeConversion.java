package weir.engine.planner.endpoint;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Predicate;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.io.Decoder;
import weir.api.io.Encoder;
import weir.api.io.Endpoint;
import weir.api.io.Format;
import weir.api.io.ValueText;
import weir.api.plugin.Description;
import weir.api.problem.ScriptException;
import weir.api.syntax.ColumnDefinition;

/** Results for a plug-in that does not take all their types: it gets a DOUBLE for a DECIMAL, and a text for any other. */
public record BasicTypeConversion(Predicate<Type> takes, ZoneId zone) {
    /** The same format, which is given only the types that it takes. */
    static Format around(Format format) {
        return new GuardedFormat(format);
    }

    static void requireReadable(String plugin, Predicate<Type> takes, List<ColumnDefinition.Read> columns) {
        for (ColumnDefinition.Read column : columns) {
            if (!takes.test(column.type())) {
                throw new ScriptException(
                        column.name().place(),
                        plugin + " cannot read " + column.type() + "; declare "
                                + column.name().text() + " as " + basicFor(column.type()));
            }
        }
    }

    public boolean changes(Schema schema) {
        return !schema.types().stream().allMatch(takes);
    }

    Schema convert(Schema schema) {
        return new Schema(schema.fields().stream()
                .map(field -> takes.test(field.type()) ? field : new Field(field.name(), basicFor(field.type())))
                .toList());
    }

    public Batch convert(Batch rows) {
        return rows.with(rows.columns().stream()
                .map(column -> takes.test(column.type()) ? column : convert(column))
                .toList());
    }

    private Column convert(Column column) {
        var converted = new ColumnBuilder(basicFor(column.type()), column.size());
        var texts = new ValueText(zone);
        for (int row = 0; row < column.size(); row++) {
            converted.addValue(
                    column.value(row) instanceof BigDecimal number
                            ? (Object) Double.valueOf(number.toString())
                            : texts.of(column, row));
        }
        return converted.build();
    }

    private static Type basicFor(Type type) {
        return type.kind() == Type.Kind.DECIMAL ? Type.DOUBLE : Type.STRING;
    }

    private record GuardedFormat(Format format) implements Format {
        @Override
        public Description describe() {
            return format.describe();
        }

        @Override
        public List<String> extensions() {
            return format.extensions();
        }

        @Override
        public Decoder decoder(Endpoint endpoint, List<ColumnDefinition.Read> columns) {
            requireReadable("the " + describe().name() + " format", format::takes, columns);
            return format.decoder(endpoint, columns);
        }

        @Override
        public Encoder encoder(Endpoint endpoint, Schema schema, OutputStream out) {
            var conversion = new BasicTypeConversion(format::takes, endpoint.zone());
            return conversion.changes(schema)
                    ? new ConvertingEncoder(format.encoder(endpoint, conversion.convert(schema), out), conversion)
                    : format.encoder(endpoint, schema, out);
        }
    }

    private record ConvertingEncoder(Encoder encoder, BasicTypeConversion conversion) implements Encoder {
        @Override
        public void write(Batch rows) throws IOException {
            encoder.write(conversion.convert(rows));
        }

        @Override
        public void flush() throws IOException {
            encoder.flush();
        }

        @Override
        public boolean hasSameColumnsAs(InputStream file) throws IOException {
            return encoder.hasSameColumnsAs(file);
        }

        @Override
        public void finish() throws IOException {
            encoder.finish();
        }
    }
}
