package weir.generator;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.io.Endpoint;
import weir.api.io.Metadata;
import weir.api.io.Records;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.ColumnDefinition;

/** The columns that a stream or a table has picked from those on offer. */
final class SelectedGeneratorColumns {
    private final String origin;
    private final Metadata metadata;
    private final List<GeneratedColumn> picked;

    SelectedGeneratorColumns(
            Endpoint endpoint, List<ColumnDefinition.Read> columns, List<GeneratedColumn> generatedColumns) {
        origin = "the generator of " + endpoint.name();
        metadata = new Metadata(columns, Map.of(), endpoint.clock());
        picked = metadata.others().stream()
                .map(column -> pick(column, generatedColumns))
                .toList();
    }

    /** @param before how many rows have come before these */
    Records of(List<GeneratedDeviceReport> reports, long before) {
        var columns = new ArrayList<Column>();
        for (GeneratedColumn generatedColumn : picked) {
            var column = new ColumnBuilder(generatedColumn.type(), reports.size());
            reports.forEach(report -> column.addValue(generatedColumn.value().apply(report)));
            columns.add(column.build());
        }
        long[] positions =
                LongStream.rangeClosed(before + 1, before + reports.size()).toArray();
        IntFunction<String> raw = row -> columns.stream()
                .map(column -> String.valueOf(column.value(row)))
                .collect(Collectors.joining(","));
        return metadata.addTo(new Records(columns, positions, List.of(), raw, origin), Map.of());
    }

    private static GeneratedColumn pick(ColumnDefinition.Read column, List<GeneratedColumn> generatedColumns) {
        Place place = column.name().place();
        String name = column.from().isEmpty() ? column.name().text() : String.join(" ", column.from());
        GeneratedColumn generatedColumn = generatedColumns.stream()
                .filter(known -> known.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> ScriptException.unknown(
                        place,
                        "generated column",
                        name,
                        generatedColumns.stream().map(GeneratedColumn::name).toList()));
        if (generatedColumn.type() != column.type() || column.date() || column.format() != null) {
            throw new ScriptException(
                    place,
                    "the generated column " + generatedColumn.name() + " is a " + generatedColumn.type()
                            + (column.format() == null ? "" : ", with no FORMAT"));
        }
        return generatedColumn;
    }
}
