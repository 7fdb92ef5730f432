package weir.api.function;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import weir.api.data.Type;
import weir.api.plan.Expression;

/**
 * The types that a function takes and gives. The binder picks the signature that needs the fewest conversions, the
 * earliest on a tie: a BIGINT widens to a DECIMAL, either to a DOUBLE, a quoted text to a TIMESTAMP, and a bare NULL to anything.
 *
 * @param variadic whether the last parameter may repeat
 */
public record Signature(Type result, List<Type> parameters, boolean variadic) {
    public Signature {
        parameters = List.copyOf(parameters);
    }

    public static Signature of(Type result, Type... parameters) {
        return new Signature(result, List.of(parameters), false);
    }

    /** One signature for the common type of some arguments if that is not basic, and else none. */
    public static List<Signature> forCommonType(List<Expression> arguments, Function<Type, Signature> signature) {
        return TypeCoercion.commonType(arguments).filter(type -> !type.isBasic()).map(signature).stream()
                .toList();
    }

    /** One signature for each basic type. */
    public static List<Signature> forEachType(Function<Type, Signature> signature) {
        return Arrays.stream(Type.values()).map(signature).toList();
    }

    public Signature repeatingLast() {
        return new Signature(result, parameters, true);
    }

    @Override
    public String toString() {
        return parameters.stream().map(Type::name).collect(Collectors.joining(", ", "(", variadic ? ", ...)" : ")"));
    }
}
