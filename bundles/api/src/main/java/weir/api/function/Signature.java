package weir.api.function;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import weir.api.data.Type;

/**
 * The types that a function takes and gives. The binder picks the signature that needs the fewest conversions, the
 * earliest on a tie: a BIGINT widens to a DOUBLE, a quoted text to a TIMESTAMP, and a bare NULL to anything.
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

    /** One signature for each type. */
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
