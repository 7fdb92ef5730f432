package weir.engine.runtime.intake;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static weir.engine.fakes.PrebuiltSyntaxTreeLanguage.options;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import weir.api.algebra.Scan;
import weir.api.operator.Loss;
import weir.api.plugin.Options;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.engine.fakes.FakeQueryEnvironments;
import weir.engine.fakes.InMemoryListTransport;
import weir.engine.planner.endpoint.SourceDefinition;
import weir.engine.runtime.intake.batch.IntakeBatch;

class SourceIntakeTest {
    private static final int TRIALS = Integer.getInteger("trials", 40);

    private final InMemoryListTransport transport = new InMemoryListTransport();
    private final FakeQueryEnvironments surroundings = new FakeQueryEnvironments().with(transport);

    @Test
    void lateAndRepeatedRowsAreLostInTheirPlacesWhateverTheBatchSizeAndWhereverItIsRestored() throws IOException {
        for (int seed = 0; seed < TRIALS; seed++) {
            var random = new Random(seed);
            long slack = random.nextInt(8);
            boolean unique = random.nextBoolean();
            fill(random);
            Scan scan = unique ? scan(slack, "unique", "k") : scan(slack);

            assertThat(readAll(scan, random)).as("seed %d", seed).containsExactlyElementsOf(expected(slack, unique));
        }
    }

    @Test
    void aFiniteStreamWithNoSlackIsSortedAndKeepsTheOrderOfEqualTimes() throws IOException {
        for (int seed = 0; seed < TRIALS / 4; seed++) {
            var random = new Random(seed);
            fill(random);
            List<String> sorted = transport.rows.stream()
                    .sorted(Comparator.comparing(row -> requireNonNull(row.time())))
                    .map(row -> List.of(requireNonNull(row.time()), row.key()).toString())
                    .toList();

            assertThat(readAll(scan(null), random)).as("seed %d", seed).containsExactlyElementsOf(sorted);
        }
    }

    @Test
    void aRowThatCannotBeReadMayHaveHadAnyTimeThatTheSlackAllowsBetweenItsNeighbours() throws IOException {
        add(100L, null, 120L);
        try (SourceIntake input = SourceIntake.of(scan(5L), surroundings.running())) {
            input.open(() -> {});

            IntakeBatch.PositionedLoss lost = input.next().losses().get(0);

            assertThat(lost.after()).isEqualTo(1);
            assertThat(lost.loss().reason()).isEqualTo(Loss.Reason.UNREADABLE);
            assertThat(lost.loss().span()).isEqualTo(new Span(95, 126));
        }
    }

    @Test
    void aLiveRowThatIsAheadOfTheClockWaitsAndMakesNoOtherLate() throws IOException {
        long now = surroundings.now;
        add(now - 20, now + 5000, now - 10);
        try (SourceIntake input = SourceIntake.of(scan(0L, "live", "true"), surroundings.running())) {
            input.open(() -> {});
            IntakeBatch first = input.next();
            assertThat(first.rows().times()).containsExactly(now - 20, now - 10);
            assertThat(first.losses()).isEmpty();

            surroundings.now = now + 6000;
            assertThat(input.next().rows().times()).containsExactly(now + 5000);
        }
    }

    @Test
    void theWatermarkOfAnIdleStreamFollowsTheClock() throws IOException {
        long now = surroundings.now;
        add(now);
        try (SourceIntake input =
                SourceIntake.of(scan(100L, "live", "true", "idle", "1 second"), surroundings.running())) {
            input.open(() -> {});
            assertThat(input.next().watermark()).isEqualTo(now - 100);

            surroundings.now = now + 999;
            assertThat(input.next().watermark()).isEqualTo(now - 100);

            surroundings.now = now + 1000;
            assertThat(input.next().watermark()).isEqualTo(now + 900);
        }
    }

    /** The manual's rules, row by row. */
    private List<String> expected(long slack, boolean unique) {
        var events = new ArrayList<String>();
        var kept = new ArrayList<InMemoryListTransport.ListedRow>();
        for (InMemoryListTransport.ListedRow row : transport.rows) {
            long time = requireNonNull(row.time());
            if (kept.stream().anyMatch(earlier -> requireNonNull(earlier.time()) - slack > time)) {
                events.add("LATE " + (events.size() + 1));
            } else if (unique
                    && kept.stream()
                            .anyMatch(earlier -> earlier.key() == row.key()
                                    && Math.abs(requireNonNull(earlier.time()) - time) <= slack)) {
                events.add("DUPLICATE " + (events.size() + 1));
            } else {
                kept.add(row);
                events.add(List.of(time, row.key()).toString());
            }
        }
        return events;
    }

    /** Now and then, another input with another batch size goes on from the saved state. */
    private List<String> readAll(Scan scan, Random random) throws IOException {
        var events = new ArrayList<String>();
        byte[] state = null;
        while (true) {
            try (SourceIntake input = SourceIntake.of(
                    scan, surroundings.running("batch_size", Integer.toString(1 + random.nextInt(30))))) {
                if (state != null) {
                    input.restore(new StateReader(state, 2));
                }
                input.open(() -> {});
                do {
                    IntakeBatch batch = input.next();
                    addEvents(batch, events);
                    if (batch.watermark() == EventTime.END) {
                        return events;
                    }
                } while (random.nextInt(6) > 0);
                var out = new StateWriter();
                input.save(out).run();
                state = out.toBytes();
            }
        }
    }

    private static void addEvents(IntakeBatch batch, List<String> events) {
        var losses = new ArrayDeque<>(batch.losses());
        for (int row = 0; row <= batch.rows().size(); row++) {
            while (!losses.isEmpty() && losses.element().after() == row) {
                Loss loss = losses.remove().loss();
                events.add(loss.reason() + " " + loss.position());
            }
            if (row < batch.rows().size()) {
                events.add(batch.rows().row(row).toString());
            }
        }
    }

    private void fill(Random random) {
        transport.rows.clear();
        for (long row = 0; row < 80; row++) {
            transport.rows.add(new InMemoryListTransport.ListedRow(row + random.nextInt(10), random.nextInt(6)));
        }
    }

    private void add(@Nullable Long... times) {
        Arrays.asList(times).forEach(time -> transport.rows.add(new InMemoryListTransport.ListedRow(time, 0)));
    }

    private static Scan scan(@Nullable Long slack, String... given) {
        Options options = options(given)
                .with(options("transport", InMemoryListTransport.NAME).entries().get(0));
        var source = new SourceDefinition("s", InMemoryListTransport.COLUMNS, List.of(), null, options, Path.of(""));
        return new Scan("s", source.schema(), false, options.find("live").isEmpty(), "t", slack, source.parameters());
    }
}
