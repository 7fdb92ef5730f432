package weir.benchmark.process;

import static java.util.stream.Collectors.joining;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Stream;

/** The tables of TPC-H as files, from Trino's generator. */
final class TpchTables {
    private TpchTables() {}

    /** Writes the files that a folder lacks, loads all into DuckDB, and gives their declarations in CQL. */
    static String prepare(Path folder, double scale, Statement duck) throws IOException, SQLException {
        var declarations = new StringBuilder();
        for (TpchTable<?> table : TpchTable.getTables()) {
            String name = table.getTableName();
            Path file = folder.resolve(name + "-" + scale + ".csv").toAbsolutePath();
            if (!Files.exists(file)) {
                write(table, scale, file);
            }
            String columns = table.getColumns().stream()
                    .map(column -> column.getColumnName() + " " + typeOf(column))
                    .collect(joining(", "));
            duck.execute("CREATE TABLE %s (%s)".formatted(name, columns));
            duck.execute("COPY %s FROM '%s' (DELIMITER '|', QUOTE '\"', HEADER)".formatted(name, file));
            declarations.append(
                    "CREATE TABLE %s (%s) WITH (path = '%s', delimiter = '|');%n".formatted(name, columns, file));
        }
        return declarations.toString();
    }

    private static void write(TpchTable<?> table, double scale, Path file) throws IOException {
        Path unfinished = file.resolveSibling(file.getFileName() + ".part");
        try (Writer out = Files.newBufferedWriter(unfinished)) {
            out.write(table.getColumns().stream().map(TpchColumn::getColumnName).collect(joining("|", "", "\n")));
            for (TpchEntity row : table.createGenerator(scale, 1, 1)) {
                out.write(Stream.of(row.toLine().split("\\|"))
                        .map(TpchTables::quoted)
                        .collect(joining("|", "", "\n")));
            }
        }
        Files.move(unfinished, file);
    }

    /** Only quotes keep the spaces around a text. */
    private static String quoted(String cell) {
        return cell.equals(cell.strip()) ? cell : '"' + cell + '"';
    }

    private static String typeOf(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case INTEGER, IDENTIFIER -> "BIGINT";
            case DATE -> "DATE";
            case DOUBLE -> "DECIMAL(15, 2)";
            case VARCHAR -> "VARCHAR";
        };
    }
}
