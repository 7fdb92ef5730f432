package weir.flink;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.collect.CollectResultIterator;
import org.apache.flink.streaming.api.operators.collect.CollectSinkOperatorFactory;
import org.apache.flink.streaming.api.operators.collect.CollectStreamSink;
import weir.api.cluster.ClusterQuery;
import weir.api.engine.Query;
import weir.flink.task.FlinkReaderSource;
import weir.flink.task.JobOutputOperator;
import weir.flink.task.ShardKeyGroupSelector;
import weir.flink.task.StageOperator;
import weir.flink.task.TaskConfiguration;

/** Builds the Flink job: for each query its readers and then its stages, and one way back for all that is meant for the submitter. */
final class FlinkJobBuilder {
    private static final TypeInformation<byte[]> MESSAGES = PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO;

    /** Twice this must fit one of Flink's remote calls. */
    private static final MemorySize FETCHED_AT_ONCE = MemorySize.ofMebiBytes(4);

    private static final Duration SOCKET_TIMEOUT = Duration.ofSeconds(10);

    private static final int RETRY_MILLIS = 100;

    private FlinkJobBuilder() {}

    /** Gives the messages for the submitter, once it is told of the running job. */
    static CollectResultIterator<byte[]> build(
            StreamExecutionEnvironment flink, List<Query> queries, RecoverySettings recovery) {
        List<ClusterQuery> clusterQueries = recovery.clusterQueries();
        DataStream<byte[]> all = IntStream.range(0, queries.size())
                .mapToObj(number -> build(
                        flink,
                        new TaskConfiguration(
                                recovery.job(),
                                recovery.settled(),
                                number,
                                clusterQueries.get(number).blueprint()),
                        queries.get(number).name(),
                        clusterQueries.get(number)))
                .reduce(FlinkJobBuilder::union)
                .orElseThrow()
                .transform("exit", MESSAGES, new JobOutputOperator(recovery.plans(), recovery.earlierPlans()))
                .uid("exit")
                .forceNonParallel();
        String id = recovery.wayBack();
        var sink = new CollectStreamSink<>(
                all,
                new CollectSinkOperatorFactory<>(
                        BytePrimitiveArraySerializer.INSTANCE, id, FETCHED_AT_ONCE, SOCKET_TIMEOUT));
        sink.name("results and warnings").uid(id);
        flink.addOperator(sink.getTransformation());
        return new CollectResultIterator<>(new FetchedJobOutputBuffer(), id, id, RETRY_MILLIS);
    }

    private static DataStream<byte[]> build(
            StreamExecutionEnvironment flink, TaskConfiguration configuration, String name, ClusterQuery clusterQuery) {
        DataStream<byte[]> messages = flink.fromSource(
                        new FlinkReaderSource(configuration, clusterQuery.readers()),
                        WatermarkStrategy.noWatermarks(),
                        name + ": readers",
                        MESSAGES)
                .uid(clusterQuery.stageId(0));
        var keys = new ShardKeyGroupSelector(flink.getMaxParallelism());
        for (int stage = 1; stage <= clusterQuery.stages(); stage++) {
            messages = messages.keyBy(keys, Types.INT)
                    .transform(name + ": stage " + stage, MESSAGES, new StageOperator(configuration, stage))
                    .uid(clusterQuery.stageId(stage));
        }
        return messages;
    }

    @SuppressWarnings("unchecked") // The array for its varargs is only read.
    private static DataStream<byte[]> union(DataStream<byte[]> one, DataStream<byte[]> other) {
        return one.union(other);
    }
}
