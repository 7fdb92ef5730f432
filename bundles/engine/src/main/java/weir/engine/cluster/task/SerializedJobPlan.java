package weir.engine.cluster.task;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weir.api.data.Schema;
import weir.api.plugin.Options;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.cluster.layout.ClusterPlacedPlan;
import weir.engine.planner.endpoint.SinkDefinition;
import weir.engine.planner.expression.V1WindowBoundsCutover;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.stored.PlanCodec;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.localtime.SenderKeyColumns;
import weir.engine.runtime.store.ChecksummedSections;

/**
 * What travels with a job.
 *
 * @param columns the result's, which are the first of its layout's
 * @param tables the batches of each table, by its name. They stay bytes, since a shard may keep only a few of their rows
 *
 */
record SerializedJobPlan(
        String query,
        Options settings,
        ClusterPlacedPlan layout,
        int shards,
        Schema columns,
        boolean revises,
        @Nullable SinkDefinition sink,
        Map<String, List<byte[]>> tables) {

    byte[] toBytes() {
        var out = new StateWriter();
        out.writeString(query);
        write(out, settings);
        out.writeBytes(PlanCodec.write(layout.plan()));
        out.writeList(layout.dividedStreams(), out::writeString);
        out.writeInt(shards);
        out.writeInt(columns.size());
        out.writeBoolean(revises);
        out.writeBoolean(sink != null);
        if (sink != null) {
            out.writeString(sink.name());
            write(out, sink.options());
            out.writeString(sink.folder().toAbsolutePath().toString());
        }
        out.writeList(tables.entrySet(), table -> {
            out.writeString(table.getKey());
            out.writeList(table.getValue(), out::writeBytes);
        });

        return out.toBytes();
    }

    static SerializedJobPlan of(byte[] bytes) {
        StateReader in = ChecksummedSections.reader(bytes);
        String query = in.readString();
        Options settings = readOptions(in);
        var layout = new ClusterPlacedPlan(PlanCodec.read(in.readBytes()), Set.copyOf(in.readList(in::readString)));
        return new SerializedJobPlan(
                query,
                settings,
                layout,
                in.readInt(),
                new Schema(layout.plan().schema().fields().subList(0, in.readInt())),
                in.readBoolean(),
                in.readBoolean()
                        ? new SinkDefinition(in.readString(), readOptions(in), Path.of(in.readString()))
                        : null,
                readMap(in, () -> in.readList(in::readBytes)));
    }

    static SerializedJobPlan of(
            PlannedQuery query,
            RuntimeEnvironment environment,
            ClusterQueryLayout layout,
            Map<String, List<byte[]>> tables) {
        return new SerializedJobPlan(
                query.name(),
                V1WindowBoundsCutover.keptUntil(
                        layout.saved().fromFormat1() ? EventTime.END : EventTime.BEGINNING,
                        SenderKeyColumns.travelling(
                                query.withPlan(layout.layout().plan()).scans(), environment)),
                layout.layout(),
                layout.saved().plan().shards(),
                query.plan().schema(),
                query.revises(),
                query.sink(),
                tables);
    }

    private static void write(StateWriter out, Options options) {
        out.writeList(options.toMap().entrySet(), option -> {
            out.writeString(option.getKey());
            out.writeString(option.getValue());
        });
    }

    private static Options readOptions(StateReader in) {
        return Options.of(readMap(in, in::readString));
    }

    private static <V> Map<String, V> readMap(StateReader in, Supplier<V> value) {
        return in.readList(() -> Map.entry(in.readString(), value.get())).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
