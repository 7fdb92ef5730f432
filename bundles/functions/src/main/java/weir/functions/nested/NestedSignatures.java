package weir.functions.nested;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.function.Signature;
import weir.api.function.TypeCoercion;
import weir.api.plan.Expression;
import weir.functions.kernel.FunctionCallSite;
import weir.functions.kernel.StockScalarFunction;

/** The signatures that a function of nested values has for the arguments of one call. */
@FunctionalInterface
interface NestedSignatures {
    List<Signature> of(List<Expression> arguments);

    static NestedSignatures by(NestedSignatures rule) {
        return rule;
    }

    /** Where the first argument is an array. */
    static NestedSignatures ofArray(Function<Type.ArrayOf, Signature> signature) {
        return arguments -> !arguments.isEmpty() && arguments.get(0).type() instanceof Type.ArrayOf array
                ? List.of(signature.apply(array))
                : List.of();
    }

    /** Where the first argument is a map. Its keys widen to the type of a second argument, which is then never rounded. */
    static NestedSignatures ofMap(Function<Type.MapOf, Signature> signature) {
        return arguments -> !arguments.isEmpty() && arguments.get(0).type() instanceof Type.MapOf map
                ? List.of(signature.apply(
                        arguments.size() == 1 ? map : Type.map(holding(map.key(), arguments.get(1)), map.value())))
                : List.of();
    }

    /** Where one argument is an array and another meets its elements. {@code ARRAY[]} takes the other's type. */
    static NestedSignatures ofElements(int arrayAt, int valueAt, Function<Type.ArrayOf, Signature> signature) {
        return arguments -> {
            if (arguments.size() < 2 || !(arguments.get(arrayAt).type() instanceof Type.ArrayOf array)) {
                return List.of();
            }
            Expression value = arguments.get(valueAt);
            return Stream.of(holding(array.element(), value), value.type())
                    .distinct()
                    .limit(
                            arguments.get(arrayAt) instanceof Expression.Call call
                                            && call.function().equals("array")
                                    ? 2
                                    : 1)
                    .map(Type::array)
                    .map(signature)
                    .toList();
        };
    }

    /** None or one. With no value to go by, it is that of a bare NULL. */
    static List<Type> commonTypes(List<Expression> values) {
        return values.isEmpty()
                ? List.of(Type.STRING)
                : TypeCoercion.commonType(values).stream().toList();
    }

    private static Type holding(Type elements, Expression value) {
        return TypeCoercion.commonType(List.of(new Expression.Reference("element", elements), value))
                .orElse(elements);
    }

    default NestedSignatures or(NestedSignatures others) {
        return arguments -> Stream.concat(of(arguments).stream(), others.of(arguments).stream())
                .toList();
    }

    default StockScalarFunction function(String name, Function<FunctionCallSite, Evaluator> compiler) {
        return StockScalarFunction.of(name, List.of(), compiler).orFor(this::of);
    }
}
