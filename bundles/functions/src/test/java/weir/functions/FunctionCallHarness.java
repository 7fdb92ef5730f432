package weir.functions;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.function.ScalarFunction;
import weir.api.function.Signature;
import weir.api.plan.Expression;
import weir.api.plugin.Options;
import weir.api.plugin.Plugin;
import weir.api.plugin.Surroundings;
import weir.api.problem.RunException;
import weir.api.problem.Warnings;

/** Builds and runs calls of the stock functions, whose arguments have exactly the types of a signature. */
final class FunctionCallHarness implements Surroundings {
    private static final List<Plugin> PLUGINS = Stream.of(new ScalarFunctionLibrary(), new AggregateLibrary())
            .flatMap(library -> library.plugins().stream())
            .toList();

    private static final Map<String, Plugin> BY_NAME = PLUGINS.stream()
            .collect(Collectors.toMap(plugin -> plugin.describe().name(), plugin -> plugin));

    final List<String> warned = new ArrayList<>();

    /** How often each function's evaluator ran. */
    final Map<String, Integer> evaluations = new HashMap<>();

    private final ZoneId zone;

    FunctionCallHarness(String zone) {
        this.zone = ZoneId.of(zone);
    }

    static <P extends Plugin> List<P> all(Class<P> kind) {
        return PLUGINS.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    static <P extends Plugin> P named(Class<P> kind, String name) {
        return kind.cast(requireNonNull(BY_NAME.get(name), name));
    }

    /** The column at a position of the batch. */
    static Expression column(int position, Type type) {
        return new Expression.Reference("c" + position, type);
    }

    /** An expression as it is, and anything else as a literal: a Type stands for its NULL, an Instant for a TIMESTAMP. */
    static Expression term(Object value) {
        if (value instanceof Expression expression) {
            return expression;
        } else if (value instanceof Type type) {
            return new Expression.Literal(null, type);
        } else if (value instanceof Instant instant) {
            return new Expression.Literal(instant.toEpochMilli(), Type.TIMESTAMP);
        } else if (value instanceof Long || value instanceof Integer) {
            return new Expression.Literal(((Number) value).longValue(), Type.BIGINT);
        }
        return new Expression.Literal(
                value, value instanceof Double ? Type.DOUBLE : value instanceof Boolean ? Type.BOOLEAN : Type.STRING);
    }

    static Expression.Call call(String name, Object... arguments) {
        List<Expression> terms =
                Arrays.stream(arguments).map(FunctionCallHarness::term).toList();
        List<Type> types = terms.stream().map(Expression::type).toList();
        Signature signature = named(ScalarFunction.class, name).signatures().stream()
                .filter(candidate -> parameters(candidate, types.size()).equals(types))
                .findFirst()
                .orElseThrow();
        return new Expression.Call(name, terms, signature.result());
    }

    static Expression.Call cast(Object value, Type type) {
        return new Expression.Call("cast", List.of(term(value)), type);
    }

    /** A signature's parameters, with the last repeated up to a count if it may be. */
    static List<Type> parameters(Signature signature, int count) {
        var types = new ArrayList<>(signature.parameters());
        while (signature.variadic() && types.size() < count) {
            types.add(types.get(types.size() - 1));
        }
        return types;
    }

    static Optional<String> objection(Expression.Call call) {
        return named(ScalarFunction.class, call.function()).objection(call.arguments());
    }

    static Batch batch(Column... columns) {
        return Batch.at(0, List.of(columns), columns[0].size());
    }

    static List<Object> values(Column column) {
        return IntStream.range(0, column.size()).mapToObj(column::value).toList();
    }

    Evaluator compile(Expression expression) {
        if (expression instanceof Expression.Call call) {
            assertThat(objection(call)).isEmpty();
            Evaluator evaluator = named(ScalarFunction.class, call.function())
                    .compile(call, call.arguments().stream().map(this::compile).toList(), this);
            return rows -> {
                evaluations.merge(call.function(), 1, Integer::sum);
                return evaluator.evaluate(rows);
            };
        }
        return expression instanceof Expression.Literal literal
                ? rows -> Column.repeat(literal.type(), literal.value(), rows.size())
                : rows -> rows.column(Integer.parseInt(expression.toString().substring(1)));
    }

    List<Object> run(Expression expression, Column... columns) {
        return values(compile(expression).evaluate(batch(columns)));
    }

    Object value(Expression expression) {
        return compile(expression).evaluate(Batch.at(0, List.of(), 1)).value(0);
    }

    Object value(String name, Object... arguments) {
        return value(call(name, arguments));
    }

    void fails(Expression expression, String... messageParts) {
        assertThatThrownBy(() -> value(expression), "%s", expression)
                .isInstanceOf(RunException.class)
                .hasMessageContainingAll(messageParts);
    }

    @Override
    public Options settings() {
        return Options.NONE;
    }

    @Override
    public ZoneId zone() {
        return zone;
    }

    @Override
    public Clock clock() {
        throw new AssertionError("a function read the clock");
    }

    @Override
    public Warnings warnings() {
        return (topic, message) -> warned.add(message);
    }
}
