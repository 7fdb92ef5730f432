package weir.engine.cluster.task;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.cluster.MessageChannel;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.operator.Loss;
import weir.api.operator.Losses;
import weir.api.operator.Output;
import weir.api.plan.Expression;
import weir.engine.cluster.layout.ExchangeStep;
import weir.engine.planner.expression.FailingRowSearch;
import weir.engine.planner.expression.TermBinder;
import weir.engine.runtime.context.ClusterTaskAssignment;
import weir.engine.runtime.context.RuntimeOperatorContext;
import weir.engine.runtime.graph.GraphNode;
import weir.support.keys.KeyPartitioner;

/** The sending end of an exchange. */
final class ExchangeSender implements Output {
    private final int number;
    private final ExchangeStep exchange;
    private final GraphNode source;
    private final List<Evaluator> keys;
    private final ClusterTaskAssignment sender;
    private final int shards;
    private final MessageChannel channel;
    private ExchangeMessage.@Nullable WatermarkMessage told;

    ExchangeSender(
            int number,
            ExchangeStep exchange,
            GraphNode source,
            ClusterTaskAssignment sender,
            int shards,
            MessageChannel channel) {
        this.number = number;
        this.exchange = exchange;
        this.source = source;
        this.sender = sender;
        this.shards = shards;
        this.channel = channel;
        keys = new RuntimeOperatorContext(source.environment())
                .compile(exchange.keys(), exchange.input().schema());
    }

    @Override
    public void emit(Batch rows) {
        if (exchange.route() != ExchangeStep.Partitioning.KEYS) {
            sendToEach(new ExchangeMessage.RowsMessage(number, rows));
            return;
        }
        // A row whose key cannot be computed goes to any one shard, where the step that needs the key deals with it.
        FailingRowSearch.run(
                rows,
                this::sendByKeys,
                (row, failure) ->
                        channel.send(exchange.stage(), 0, new ExchangeMessage.RowsMessage(number, row).toBytes()));
    }

    private void sendByKeys(Batch rows) {
        int[][] rowsOfShards = KeyPartitioner.divide(shards, Evaluator.evaluateAll(keys, rows), rows.size());
        for (int shard = 0; shard < shards; shard++) {
            if (rowsOfShards[shard].length > 0) {
                channel.send(
                        exchange.stage(),
                        shard,
                        new ExchangeMessage.RowsMessage(number, rows.take(rowsOfShards[shard])).toBytes());
            }
        }
    }

    @Override
    public void lose(Losses losses) {
        for (Loss loss : losses.each()) {
            var message = new ExchangeMessage.LossesMessage(number, new Losses(losses.stream(), List.of(loss)));
            List<Column> known = exchange.keys().stream()
                    .flatMap(key -> key instanceof Expression.Reference column
                                    && loss.values().containsKey(column.name())
                            ? columnOf(column.type(), loss.values().get(column.name()))
                            : Stream.empty())
                    .toList();
            if (loss.timed() && !keys.isEmpty() && known.size() == keys.size()) {
                channel.send(exchange.stage(), KeyPartitioner.of(shards, known, 1)[0], message.toBytes());
            } else {
                sendToEach(message);
            }
        }
    }

    /** A later step may have given a stream's name for a column to a value of another type. */
    private static Stream<Column> columnOf(Type type, @Nullable Object value) {
        boolean fits =
                value != null && TermBinder.literal(value).type() == (type == Type.TIMESTAMP ? Type.BIGINT : type);
        return fits ? Stream.of(Column.repeat(type, value, 1)) : Stream.empty();
    }

    void flush() {
        boolean alone = exchange.route() == ExchangeStep.Partitioning.SAME;
        var watermarkMessage = new ExchangeMessage.WatermarkMessage(
                number,
                alone ? 0 : sender.number(),
                alone ? 1 : sender.peers(),
                source.watermark(),
                source.isCaughtUp());
        if (!watermarkMessage.equals(told)) {
            told = watermarkMessage;
            sendToEach(watermarkMessage);
        }
    }

    private void sendToEach(ExchangeMessage exchangeMessage) {
        byte[] bytes = exchangeMessage.toBytes();
        IntStream receivers = switch (exchange.route()) {
            case ONE -> IntStream.of(0);
            case SAME -> IntStream.of(sender.number());
            case KEYS, ALL -> IntStream.range(0, shards);
        };
        receivers.forEach(shard -> channel.send(exchange.stage(), shard, bytes));
    }
}
