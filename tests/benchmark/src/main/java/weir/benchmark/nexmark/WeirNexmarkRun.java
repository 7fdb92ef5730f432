package weir.benchmark.nexmark;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import weir.api.engine.Engine;
import weir.api.engine.Job;
import weir.api.engine.Session;
import weir.api.io.Inlet;
import weir.api.syntax.Script;
import weir.benchmark.engines.WeirBenchmarkDriver;
import weir.launcher.felix.EmbeddedWeir;

/** Weir's distribution, fed columns through live {@code push} streams. */
record WeirNexmarkRun(Engine engine, NexmarkQuery query, List<GeneratedAuctions.Slice> slices) implements NexmarkRun {
    WeirNexmarkRun(NexmarkQuery query, List<GeneratedAuctions.Slice> slices) {
        this(EmbeddedWeir.start().engine(), query, slices);
    }

    @Override
    public long pass(@Nullable NetResult result, Path folder) throws IOException, InterruptedException {
        Files.write(
                folder.resolve("side.csv"),
                LongStream.range(-1, GeneratedAuctions.SIDE_INPUT_ROWS)
                        .mapToObj(key -> key < 0 ? "id,entry" : key + "," + GeneratedAuctions.sideInput(key))
                        .toList());
        long nanos;
        try (Session session = engine.open(Map.of(), WeirBenchmarkDriver::warn)) {
            nanos = WeirBenchmarkDriver.time(
                    session.prepare(new Script("nexmark.cql", script(), folder)), this::feed, rows -> {
                        for (int row = 0; result != null && !query.writesFiles() && row < rows.size(); row++) {
                            List<@Nullable Object> values = rows.row(row);
                            result.add(
                                    query.updates() && "retract".equals(values.get(0)),
                                    values.subList(query.updates() ? 1 : 0, values.size()));
                        }
                    });
        }
        if (result != null && query.writesFiles()) {
            result.addLinesIn(folder.resolve("log"), 1);
        }
        return nanos;
    }

    private String script() {
        var text = new StringBuilder("CREATE TABLE side (id BIGINT, entry STRING) WITH (path = 'side.csv');\n");
        for (AuctionStream stream : query.streams()) {
            text.append("CREATE STREAM %s (%s) %s WITH (transport = 'push');\n"
                    .formatted(
                            stream.title(),
                            stream.columns(),
                            query.goesByArrival() ? "" : "ORDER BY ts SLACK 0 SECONDS"));
        }
        if (query.writesFiles()) {
            text.append(
                    "CREATE SINK log WITH (path = 'log', format = 'csv', partition_by = 'dated, timed'); INSERT INTO log ");
        }
        return text + query.cql();
    }

    private void feed(Job job) throws InterruptedException {
        List<AuctionStream> streams = query.streams();
        List<Inlet> inlets =
                streams.stream().map(stream -> job.inlet(stream.title())).toList();
        for (GeneratedAuctions.Slice slice : slices) {
            for (int stream = 0; stream < streams.size(); stream++) {
                inlets.get(stream)
                        .push(WeirBenchmarkDriver.unused(
                                requireNonNull(slice.columns().get(streams.get(stream)))));
            }
        }
        for (Inlet inlet : inlets) {
            inlet.end();
        }
    }
}
