package weir.api.plan;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.data.Field;
import weir.api.data.Type;
import weir.api.problem.Place;
import weir.api.time.Intervals;

/** A bound, typed expression over the columns of a plan's input. */
@ProviderType
public sealed interface Expression {
    Type type();

    default List<Expression> arguments() {
        return List.of();
    }

    /** This expression and all within it, outermost first. */
    default List<Expression> parts() {
        var parts = new ArrayList<Expression>(List.of(this));
        for (int next = 0; next < parts.size(); next++) {
            parts.addAll(parts.get(next).arguments());
        }
        return parts;
    }

    /** The names of the columns that it reads. */
    default Set<String> columns() {
        var names = new LinkedHashSet<String>();
        for (Expression part : parts()) {
            if (part instanceof Reference reference) {
                names.add(reference.name());
            }
        }
        return names;
    }

    /** The names of the columns that some expressions read, perhaps repeated. */
    static Stream<String> columnsOf(Stream<Expression> expressions) {
        return expressions.flatMap(expression -> expression.columns().stream());
    }

    /** Applies a change to every part, innermost first. */
    default Expression transform(UnaryOperator<Expression> change) {
        var changed = new ArrayList<Expression>();
        for (Expression argument : arguments()) {
            changed.add(argument.transform(change));
        }
        if (this instanceof Call call) {
            return change.apply(new Call(call.function(), changed, call.type()));
        }
        if (this instanceof Marker marker) {
            return change.apply(new Marker(marker.name(), changed, marker.type(), marker.place()));
        }
        return change.apply(this);
    }

    /** The conditions that are joined by AND at the top of this one. */
    default List<Expression> conjuncts() {
        return this instanceof Call call && call.function().equals("and")
                ? call.arguments().stream()
                        .flatMap(argument -> argument.conjuncts().stream())
                        .toList()
                : List.of(this);
    }

    /** The conditions joined by AND; TRUE if there are none. */
    static Expression allOf(List<Expression> conditions) {
        return switch (conditions.size()) {
            case 0 -> Literal.TRUE;
            case 1 -> conditions.get(0);
            default -> new Call("and", conditions, Type.BOOLEAN);
        };
    }

    /** A column of the input. */
    record Reference(String name, Type type) implements Expression {
        public static Reference to(Field field) {
            return new Reference(field.name(), field.type());
        }

        @Override
        public String toString() {
            return name;
        }
    }

    /** A constant, boxed as {@link Type} says. */
    record Literal(@Nullable Object value, Type type) implements Expression {
        public static final Literal TRUE = new Literal(true, Type.BOOLEAN);

        @Override
        public String toString() {
            if (value instanceof Long millis && type == Type.TIMESTAMP) {
                return "TIMESTAMP '" + Instant.ofEpochMilli(millis) + "'";
            }
            if (value instanceof Long millis && type == Type.INTERVAL) {
                return "INTERVAL '" + Intervals.format(millis) + "'";
            }
            if (value instanceof BigDecimal number) {
                return number.toPlainString();
            }
            return value instanceof String text
                    ? "'" + text.replace("'", "''") + "'"
                    : value == null ? "NULL" : value.toString();
        }
    }

    /**
     * A function, by its name in lower case, whose arguments have exactly the types of one of its signatures. One from another script's
     * view may name that script's time zone, as in {@code date@Asia/Tokyo}.
     */
    record Call(String function, List<Expression> arguments, Type type) implements Expression {
        public Call {
            arguments = List.copyOf(arguments);
        }

        /** The function's name without a time zone. */
        public String name() {
            int at = function.indexOf('@');
            return at < 0 ? function : function.substring(0, at);
        }

        /** The time zone that it is worked out in, if that is not its query's. */
        public Optional<String> zone() {
            int at = function.indexOf('@');
            return at < 0 ? Optional.empty() : Optional.of(function.substring(at + 1));
        }

        /** The same call in a time zone. */
        public Call inZone(String zone) {
            return new Call(name() + '@' + zone, arguments, type);
        }

        @Override
        public String toString() {
            Stream<String> texts = arguments.stream().map(Expression::toString);
            if (function.equals("cast")) {
                return "cast(" + arguments.get(0) + " as " + type + ")";
            }
            boolean infix = arguments.size() > 1 && function.matches("and|or|\\W+");
            return texts.collect(Collectors.joining(
                    infix ? " " + function + " " : ", ",
                    infix ? "(" : function + "(",
                    givesUpPlaces() ? " rounded to " + type + ")" : ")"));
        }

        private boolean givesUpPlaces() {
            IntStream scales = arguments.stream()
                    .mapToInt(argument -> argument.type() instanceof Type.Decimal given ? given.scale() : 0);
            return type instanceof Type.Decimal result
                    && function.matches("[-+*]")
                    && result.scale()
                            < (function.equals("*")
                                    ? scales.sum()
                                    : scales.max().orElse(0));
        }
    }

    /** Something that a macro leaves for a rewrite to replace. One that is left over is an error at its place. */
    record Marker(String name, List<Expression> arguments, Type type, Place place) implements Expression {
        public Marker {
            arguments = List.copyOf(arguments);
        }

        @Override
        public String toString() {
            return arguments.stream().map(Expression::toString).collect(Collectors.joining(", ", name + "(", ")"));
        }
    }
}
