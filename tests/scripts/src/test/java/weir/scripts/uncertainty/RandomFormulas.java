package weir.scripts.uncertainty;

import java.util.Objects;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Random expressions over two whole numbers, x and y, each as CQL and as what it means. */
final class RandomFormulas {
    private final Random random;

    /** One world's values of a row. */
    record WorldValues(@Nullable Long x, @Nullable Long y) {}

    record Formula<T>(String cql, Function<WorldValues, @Nullable T> meaning) {
        @Nullable
        T of(WorldValues values) {
            return meaning.apply(values);
        }

        boolean holds(WorldValues values) {
            return Boolean.TRUE.equals(of(values));
        }
    }

    RandomFormulas(Random random) {
        this.random = random;
    }

    Formula<Long> number(int depth) {
        if (depth == 0) {
            return random.nextBoolean() ? new Formula<>("x", WorldValues::x) : new Formula<>("y", WorldValues::y);
        }
        Formula<Long> a = number(depth - 1);
        Formula<Long> b = random.nextBoolean() ? number(0) : constant();
        return switch (random.nextInt(7)) {
            case 0 -> strict("(%s + %s)", a, b, Long::sum);
            case 1 -> strict("(%s * %s)", a, b, (one, other) -> one * other);
            case 2 -> strict("ABS(%s - %s)", a, b, (one, other) -> Math.abs(one - other));
            case 3 ->
                new Formula<>(
                        "COALESCE(%s, %s)".formatted(a.cql, b.cql), row -> a.of(row) == null ? b.of(row) : a.of(row));
            case 4 ->
                new Formula<>(
                        "GREATEST(%s, %s)".formatted(a.cql, b.cql),
                        row -> Stream.of(a.of(row), b.of(row))
                                .filter(Objects::nonNull)
                                .max(Long::compare)
                                .orElse(null));
            case 5 -> {
                Formula<Boolean> when = condition(0);
                yield new Formula<>(
                        "CASE WHEN %s THEN %s ELSE %s END".formatted(when.cql, a.cql, b.cql),
                        row -> when.holds(row) ? a.of(row) : b.of(row));
            }
            default -> a;
        };
    }

    Formula<Boolean> condition(int depth) {
        if (depth == 0) {
            Formula<Long> a = number(0);
            Formula<Long> b = random.nextInt(3) == 0 ? number(0) : constant();
            return switch (random.nextInt(6)) {
                case 0 -> strict("%s < %s", a, b, (one, other) -> one < other);
                case 1 -> strict("%s >= %s", a, b, (one, other) -> one >= other);
                case 2 -> strict("%s <> %s", a, b, (one, other) -> !one.equals(other));
                case 3 -> strict("%s IN (1, 3, 4)", a, a, (one, same) -> one == 1 || one == 3 || one == 4);
                case 4 -> strict("%s %% 2 = 0", a, a, (one, same) -> one % 2 == 0);
                default -> new Formula<>(a.cql + " IS NOT NULL", row -> a.of(row) != null);
            };
        }
        Formula<Boolean> a = condition(depth - 1);
        Formula<Boolean> b = condition(0);
        return switch (random.nextInt(4)) {
            case 0 -> connected("AND", false, a, b);
            case 1 -> connected("OR", true, a, b);
            case 2 -> strict("NOT (%s)", a, a, (one, same) -> !one);
            default -> a;
        };
    }

    private Formula<Long> constant() {
        long value = 1L + random.nextInt(4);
        return new Formula<>(Long.toString(value), row -> value);
    }

    private static Formula<Boolean> connected(String word, Boolean deciding, Formula<Boolean> a, Formula<Boolean> b) {
        return new Formula<>("(%s %s %s)".formatted(a.cql, word, b.cql), row -> {
            if (deciding.equals(a.of(row)) || deciding.equals(b.of(row))) {
                return deciding;
            }
            return a.of(row) == null ? null : b.of(row);
        });
    }

    private static <A, R> Formula<R> strict(String template, Formula<A> a, Formula<A> b, BiFunction<A, A, R> function) {
        return new Formula<>(template.formatted(a.cql, b.cql), row -> {
            A one = a.of(row);
            A other = b.of(row);
            return one == null || other == null ? null : function.apply(one, other);
        });
    }
}
