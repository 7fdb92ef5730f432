package weir.benchmark.nexmark;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.source.legacy.SourceFunction;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.benchmark.engines.FlinkSqlBenchmarkDriver;

/** Flink SQL with its state in the heap, fed ready-made internal rows. The start of a job is not timed. */
@SuppressWarnings("deprecation") // The old source interface is the one that lets a plain loop emit the rows.
final class FlinkNexmarkRun implements NexmarkRun {
    /** Flink serialises sources and sinks, so they reach what they share with a run only through static fields. */
    private static final Map<AuctionStream, List<Slice>> INPUTS = new ConcurrentHashMap<>();

    private static final AtomicReference<@Nullable NetResult> RESULT = new AtomicReference<>();
    private static final AtomicLong STARTED = new AtomicLong();
    private static final Map<String, String> MINI_BATCHES = Map.of(
            "table.exec.mini-batch.enabled",
            "true",
            "table.exec.mini-batch.allow-latency",
            "2 s",
            "table.exec.mini-batch.size",
            "5000");

    private record Slice(List<RowData> rows, long end) {}

    private final NexmarkQuery query;
    private final boolean inMiniBatches;

    FlinkNexmarkRun(NexmarkQuery query, List<GeneratedAuctions.Slice> slices, boolean inMiniBatches) {
        this.query = query;
        this.inMiniBatches = inMiniBatches;
        var texts = new HashMap<String, StringData>();
        for (AuctionStream stream : query.streams()) {
            INPUTS.put(
                    stream,
                    slices.stream()
                            .map(slice -> new Slice(
                                    rowsOf(requireNonNull(slice.columns().get(stream)), texts), slice.end()))
                            .toList());
        }
    }

    private static List<RowData> rowsOf(List<Column> columns, Map<String, StringData> texts) {
        return IntStream.range(0, columns.get(0).size())
                .<RowData>mapToObj(row -> GenericRowData.of(columns.stream()
                        .map(column -> {
                            Object value = requireNonNull(column.value(row));
                            return value instanceof String text
                                    ? texts.computeIfAbsent(text, StringData::fromString)
                                    : column.type() == Type.TIMESTAMP
                                            ? TimestampData.fromEpochMillis((Long) value)
                                            : value;
                        })
                        .toArray()))
                .toList();
    }

    @Override
    public long pass(@Nullable NetResult result, Path folder) throws Exception {
        var environment = StreamExecutionEnvironment.createLocalEnvironment(
                Configuration.fromMap(FlinkSqlBenchmarkDriver.SETTINGS));
        var tables = StreamTableEnvironment.create(environment);
        tables.getConfig().setLocalTimeZone(ZoneOffset.UTC);
        if (inMiniBatches) {
            MINI_BATCHES.forEach(tables.getConfig()::set);
        }
        query.streams().forEach(stream -> declare(stream, environment, tables));
        tables.createTemporarySystemFunction("side_input", new SideInput());
        Table rows = tables.sqlQuery(query.flink());
        RESULT.set(result);
        STARTED.set(0);
        if (query.writesFiles()) {
            rows.executeInsert(TableDescriptor.forConnector("filesystem")
                            .format("csv")
                            .option("path", folder.toString())
                            .partitionedBy("dated", "timed")
                            .build())
                    .await();
        } else if (result == null) {
            rows.executeInsert(TableDescriptor.forConnector("blackhole").build())
                    .await();
        } else {
            tables.toChangelogStream(rows).sinkTo(new ResultSink());
            environment.execute();
        }
        long nanos = System.nanoTime() - STARTED.get();
        if (result != null && query.writesFiles()) {
            result.addLinesIn(folder, 0);
        }
        return nanos;
    }

    private void declare(AuctionStream stream, StreamExecutionEnvironment environment, StreamTableEnvironment tables) {
        var type = (RowType) DataTypes.ROW(stream.schema().fields().stream()
                        .map(field -> DataTypes.FIELD(field.name(), typeOf(field.type())))
                        .toList())
                .getLogicalType();
        Schema.Builder schema = query.goesByArrival()
                ? Schema.newBuilder().columnByExpression("arrival", "PROCTIME()")
                : Schema.newBuilder().watermark("ts", "SOURCE_WATERMARK()");
        tables.createTemporaryView(
                stream.title(),
                environment.addSource(new SliceSource(stream), InternalTypeInfo.of(type)),
                schema.build());
    }

    private static DataType typeOf(Type type) {
        return type == Type.TIMESTAMP
                ? DataTypes.TIMESTAMP(3)
                : (type == Type.STRING ? DataTypes.STRING() : DataTypes.BIGINT()).notNull();
    }

    private record SliceSource(AuctionStream stream) implements SourceFunction<RowData> {
        @Override
        public void run(SourceContext<RowData> output) {
            STARTED.compareAndSet(0, System.nanoTime());
            for (Slice slice : requireNonNull(INPUTS.get(stream))) {
                synchronized (output.getCheckpointLock()) {
                    slice.rows.forEach(output::collect);
                    output.emitWatermark(new Watermark(slice.end - 1));
                }
            }
        }

        @Override
        public void cancel() {}
    }

    private record ResultSink() implements Sink<Row>, SinkWriter<Row> {
        @Override
        public SinkWriter<Row> createWriter(WriterInitContext context) {
            return this;
        }

        @Override
        public void write(Row row, Context context) {
            var values = new ArrayList<@Nullable Object>();
            for (int column = 0; column < row.getArity(); column++) {
                Object value = row.getField(column);
                values.add(
                        value instanceof LocalDateTime time
                                ? (Object) time.toInstant(ZoneOffset.UTC).toEpochMilli()
                                : value);
            }
            requireNonNull(RESULT.get())
                    .add(row.getKind() == RowKind.UPDATE_BEFORE || row.getKind() == RowKind.DELETE, values);
        }

        @Override
        public void flush(boolean endOfInput) {}

        @Override
        public void close() {}
    }

    /** The table as a function over a map, which spares Flink the machinery of a lookup join. */
    public static final class SideInput extends ScalarFunction {
        private static final long serialVersionUID = 1;
        private static final Map<Long, StringData> ENTRIES = LongStream.range(0, GeneratedAuctions.SIDE_INPUT_ROWS)
                .boxed()
                .collect(Collectors.toMap(key -> key, key -> StringData.fromString(GeneratedAuctions.sideInput(key))));

        @DataTypeHint(value = "STRING", bridgedTo = StringData.class)
        public @Nullable StringData eval(Long key) {
            return ENTRIES.get(key);
        }
    }
}
