package weir.scripts;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JoinOrderTest {
    private static final int TABLES = 64;

    /** As written, the first few joins alone would make more pairs than any machine holds. */
    @Test
    void aChainOfTablesInAnyOrderIsJoinedAlongItsKeys(@TempDir Path folder) {
        StockWorkbench.write(
                folder.resolve("t.csv"),
                IntStream.range(0, 100)
                        .mapToObj(id -> id + "," + (id + 1) % 100)
                        .collect(joining("\n", "id,next\n", "\n")));
        var tables = new ArrayList<>(
                IntStream.range(0, TABLES).mapToObj(table -> "t AS t" + table).toList());
        Collections.shuffle(tables, new Random(1));
        String links = IntStream.range(1, TABLES)
                .mapToObj(table -> "t%d.next = t%d.id".formatted(table - 1, table))
                .collect(joining(" AND "));

        var outcome = StockWorkbench.run(
                "CREATE TABLE t (id BIGINT, next BIGINT) WITH (path = 't.csv'); SELECT t63.id FROM %s WHERE %s AND t0.id = 5"
                        .formatted(String.join(", ", tables), links),
                folder);

        assertThat(outcome.rows()).containsExactly(List.of(68L));
    }
}
