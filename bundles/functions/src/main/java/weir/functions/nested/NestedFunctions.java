package weir.functions.nested;

import java.util.List;
import java.util.stream.Stream;
import weir.functions.kernel.StockScalarFunction;

/** All the functions of nested values. */
public final class NestedFunctions {
    private NestedFunctions() {}

    public static List<StockScalarFunction> definitions() {
        return Stream.of(
                        NestedAccessFunctions.definitions(),
                        NestedConstructors.definitions(),
                        ArraySearchFunctions.definitions(),
                        ArrayFunctions.definitions(),
                        ArrayValueFunctions.definitions())
                .flatMap(List::stream)
                .toList();
    }
}
