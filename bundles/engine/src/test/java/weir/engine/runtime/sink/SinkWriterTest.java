package weir.engine.runtime.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weir.engine.fakes.PrebuiltSyntaxTreeLanguage.options;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Field;
import weir.api.data.LongColumn;
import weir.api.data.Schema;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.plugin.Options;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.fakes.CommitCountingTransport;
import weir.engine.fakes.FakeQueryEnvironments;
import weir.engine.planner.endpoint.SinkDefinition;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.store.CheckpointRequests;

class SinkWriterTest {
    private static final SinkColumns VALUES = new SinkColumns(Schema.of(new Field("k", Type.BIGINT)), false);

    private final List<String> refused = new ArrayList<>();
    private CommitCountingTransport transport = new CommitCountingTransport();

    @Test
    void eachRowIsCommittedOnceWhereverTheProcessDies() {
        for (int seed = 0; seed < Integer.getInteger("trials", 100); seed++) {
            var random = new Random(seed);
            transport = new CommitCountingTransport();
            transport.fails = () -> random.nextInt(5) == 0;
            byte[] checkpoint = null;
            long checkpointedRows = 0;
            while (transport.committed.size() < 60) {
                PendingSinkCommits commits = commits(VALUES);
                if (checkpoint != null) {
                    commits.restore(new StateReader(checkpoint, 2));
                }
                SinkWriter writer = writer(commits, VALUES, new CheckpointRequests());
                long given = checkpointedRows;
                try {
                    while (random.nextInt(10) > 0) {
                        if (given < 60 && random.nextBoolean()) {
                            commits.add(VALUES, rows(given, given + 1));
                            given += 2;
                        }
                        if (random.nextBoolean()) {
                            var out = new StateWriter();
                            commits.save(out, file -> {}).run();
                            checkpoint = out.toBytes();
                            checkpointedRows = given;
                        }
                        writer.deliver();
                    }
                } catch (IOException death) {
                    // All that is not in the checkpoint is gone.
                }
                assertThat((long) transport.committed.size())
                        .as("seed %d", seed)
                        .isLessThanOrEqualTo(checkpointedRows);
            }
            assertThat(transport.committed)
                    .as("seed %d", seed)
                    .isEqualTo(LongStream.range(0, 60).boxed().toList());
        }
    }

    @Test
    void theRowsThatASinkRefusesAreFoundAndCountedAndTheOthersWritten() throws IOException {
        deliver(VALUES, rows(-1, 2, 3, -4, -5, 6, 7));

        assertThat(transport.committed).containsExactly(2L, 3L, 6L, 7L);
        assertThat(refused).containsExactly("-1", "-4", "-5");
    }

    @Test
    void aHundredRefusalsInSuccessionAreTheSinksFaultAndCostNoRow() {
        PendingSinkCommits commits = commits(VALUES);
        commits.add(VALUES, rows(LongStream.range(-100, 0).toArray()));
        commits.releaseAll();

        assertThatThrownBy(writer(commits, VALUES, null)::deliver)
                .hasMessageStartingWith("100 rows in succession were refused");
        assertThat(commits.rows()).isEqualTo(100);
        assertThat(refused).isEmpty();
    }

    @Test
    void aSinkWithAKeyGetsTheLastChangeOfEachKeyWithoutTheOp() throws IOException {
        var changes = new SinkColumns(Schema.of(new Field("op", Type.STRING)).plus(VALUES.schema()), true);
        Column ops = StringColumn.plain(new String[] {"insert", "insert", "retract", "retract", "insert"});

        deliver(changes, new Batch(List.of(ops, rows(1, 2, 1, 2, 1).column(0)), new long[5]));

        assertThat(transport.committed).containsExactly(-2L, 1L);
    }

    private void deliver(SinkColumns columns, Batch rows) throws IOException {
        PendingSinkCommits commits = commits(columns);
        commits.add(columns, rows);
        commits.releaseAll();
        writer(commits, columns, null).deliver();
    }

    private PendingSinkCommits commits(SinkColumns columns) {
        return new PendingSinkCommits(columns, row -> refused.add(row.row()), null, Long.MAX_VALUE);
    }

    private SinkWriter writer(PendingSinkCommits commits, SinkColumns columns, @Nullable CheckpointRequests requests) {
        Options options = columns.revises()
                ? options("transport", CommitCountingTransport.NAME, "key", "k")
                : options("transport", CommitCountingTransport.NAME);
        RuntimeEnvironment environment =
                new FakeQueryEnvironments().with(transport).running();
        return new SinkWriter(
                new SinkConnection(new SinkDefinition("out", options, Path.of("")), environment, true),
                commits,
                columns,
                requests);
    }

    private static Batch rows(long... values) {
        return new Batch(List.of(new LongColumn(Type.BIGINT, values, null)), new long[values.length]);
    }
}
