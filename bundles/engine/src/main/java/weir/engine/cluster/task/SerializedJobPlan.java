package weir.engine.cluster.task;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Join;
import weir.api.algebra.Scan;
import weir.api.data.Schema;
import weir.api.plan.CommonParameters;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.cluster.layout.ClusterLayout;
import weir.engine.planner.endpoint.SinkDefinition;
import weir.engine.planner.endpoint.SourceDefinition;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.stored.PlanCodec;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.localtime.LeafColumns;
import weir.engine.runtime.store.ChecksummedSections;

/**
 * What travels with a job.
 *
 * @param columns the result's, which are the first of its layout's
 * @param tables the deliveries of each table, by its name. They stay bytes, since a shard may keep only a few of their rows
 * @param fingerprint equal where state can be taken over
 */
record SerializedJobPlan(
        String query,
        Options settings,
        ClusterLayout layout,
        int shards,
        Schema columns,
        boolean revises,
        @Nullable SinkDefinition sink,
        Map<String, List<byte[]>> tables,
        int fingerprint) {

    byte[] toBytes() {
        var out = new StateWriter();
        out.writeString(query);
        write(out, settings);
        out.writeBytes(PlanCodec.write(layout.plan()));
        ChecksummedSections.writeList(out, layout.dividedStreams(), out::writeString);
        out.writeInt(shards);
        out.writeInt(columns.size());
        out.writeBoolean(revises);
        out.writeBoolean(sink != null);
        if (sink != null) {
            out.writeString(sink.name());
            write(out, sink.options());
            out.writeString(sink.folder().toAbsolutePath().toString());
        }
        ChecksummedSections.writeList(out, tables.entrySet(), table -> {
            out.writeString(table.getKey());
            ChecksummedSections.writeList(out, table.getValue(), out::writeBytes);
        });
        out.writeInt(fingerprint);
        return out.toBytes();
    }

    static SerializedJobPlan of(byte[] bytes) {
        StateReader in = ChecksummedSections.reader(bytes);
        String query = in.readString();
        Options settings = readOptions(in);
        var layout = new ClusterLayout(
                PlanCodec.read(in.readBytes()), Set.copyOf(ChecksummedSections.readList(in, in::readString)));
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
                readMap(in, () -> ChecksummedSections.readList(in, in::readBytes)),
                in.readInt());
    }

    static SerializedJobPlan of(
            PlannedQuery query,
            RuntimeEnvironment environment,
            ClusterLayout layout,
            int shards,
            Map<String, List<byte[]>> tables) {
        return new SerializedJobPlan(
                query.name(),
                LeafColumns.travelling(query.scans(), environment),
                layout,
                shards,
                query.plan().schema(),
                query.revises(),
                query.sink(),
                tables,
                fingerprintOf(query, layout, shards));
    }

    private static Object withoutStateless(Object value) {
        if (value instanceof Parameters parameters) {
            Parameters kept = parameters.with(CommonParameters.STATELESS, null);
            for (var entry : kept.asMap().entrySet()) {
                kept = kept.with(entry.getKey(), withoutStateless(entry.getValue()));
            }
            return kept;
        }
        return value instanceof List<?> list
                ? list.stream().map(SerializedJobPlan::withoutStateless).toList()
                : value;
    }

    /** The options of sources have no say, so that a password or a broker may change. Nor has what lets an inner join forget rows. */
    static int fingerprintOf(PlannedQuery query, ClusterLayout layout, int shards) {
        SinkDefinition sink = query.sink();
        Plan plan = layout.plan()
                .transform(step ->
                        step.is(Scan.KIND) ? SourceDefinition.withOptions(step, Options.NONE, Path.of("")) : step)
                .transform(step -> step.is(Join.KIND) && !Join.of(step).waitsForMatches()
                        ? step.withParameters(step.parameters().with(Join.INTERVAL, null))
                        : step)
                .transform(step -> step.withParameters((Parameters) withoutStateless(step.parameters())));
        return ChecksummedSections.checksumOf(ChecksummedSections.bytesOf(out -> {
            out.writeBytes(PlanCodec.write(plan));
            out.writeInt(shards);
            out.writeString(query.environment().zone().getId());
            out.writeString(sink == null ? "" : sink.transport());
        }));
    }

    private static void write(StateWriter out, Options options) {
        ChecksummedSections.writeList(out, options.toMap().entrySet(), option -> {
            out.writeString(option.getKey());
            out.writeString(option.getValue());
        });
    }

    private static Options readOptions(StateReader in) {
        return Options.of(readMap(in, in::readString));
    }

    private static <V> Map<String, V> readMap(StateReader in, Supplier<V> value) {
        return ChecksummedSections.readList(in, () -> Map.entry(in.readString(), value.get())).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
