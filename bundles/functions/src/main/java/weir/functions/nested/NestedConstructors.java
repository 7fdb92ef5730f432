package weir.functions.nested;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import weir.api.data.ArrayColumn;
import weir.api.data.Column;
import weir.api.data.Field;
import weir.api.data.RowColumn;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.function.Signature;
import weir.api.plan.Expression;
import weir.functions.kernel.FunctionCallSite;
import weir.functions.kernel.StockScalarFunction;

/** ARRAY[...], ROW(...) and MAP(...). */
public final class NestedConstructors {
    private NestedConstructors() {}

    public static List<StockScalarFunction> definitions() {
        var ofArrays = NestedSignatures.by(NestedConstructors::ofArrays);
        return List.of(
                NestedSignatures.by(NestedConstructors::arraySignatures).function("array", NestedConstructors::array),
                NestedSignatures.by(NestedConstructors::rowSignatures)
                        .function(
                                "row",
                                site -> rows -> new RowColumn(
                                        (Type.RowOf) site.call().type(),
                                        Evaluator.evaluateAll(site.arguments(), rows),
                                        null)),
                ofArrays.or(NestedSignatures.by(NestedConstructors::ofPairs)).function("map", NestedConstructors::map),
                ofArrays.function("map_from_arrays", NestedConstructors::map));
    }

    private static List<Signature> arraySignatures(List<Expression> arguments) {
        return NestedSignatures.commonTypes(arguments).stream()
                .map(element ->
                        new Signature(Type.array(element), Collections.nCopies(arguments.size(), element), false))
                .toList();
    }

    private static List<Signature> rowSignatures(List<Expression> arguments) {
        var fields = new ArrayList<Field>();
        arguments.forEach(value -> fields.add(new Field("f" + (fields.size() + 1), value.type())));
        return fields.isEmpty()
                ? List.of()
                : List.of(new Signature(Type.row(fields), new Schema(fields).types(), false));
    }

    private static List<Signature> ofArrays(List<Expression> arguments) {
        return arguments.size() == 2
                        && arguments.get(0).type() instanceof Type.ArrayOf keys
                        && arguments.get(1).type() instanceof Type.ArrayOf values
                ? List.of(Signature.of(Type.map(keys.element(), values.element()), keys, values))
                : List.of();
    }

    private static List<Signature> ofPairs(List<Expression> arguments) {
        if (arguments.size() % 2 != 0) {
            return List.of();
        }
        var signatures = new ArrayList<Signature>();
        for (Type key : NestedSignatures.commonTypes(everyOther(arguments, 0))) {
            for (Type value : NestedSignatures.commonTypes(everyOther(arguments, 1))) {
                List<Type> parameters = IntStream.range(0, arguments.size())
                        .mapToObj(index -> index % 2 == 0 ? key : value)
                        .toList();
                signatures.add(new Signature(Type.map(key, value), parameters, false));
            }
        }
        return signatures;
    }

    private static <T> List<T> everyOther(List<T> all, int first) {
        return IntStream.range(0, all.size())
                .filter(index -> index % 2 == first)
                .mapToObj(all::get)
                .toList();
    }

    private static Evaluator array(FunctionCallSite site) {
        Type element = ArrayColumn.elementType(site.call().type());
        return rows -> arrayOf(element, Evaluator.evaluateAll(site.arguments(), rows), rows.size());
    }

    private static ArrayColumn arrayOf(Type element, List<Column> values, int size) {
        var picker = new ElementPicker(size);
        for (int row = 0; row < size; row++) {
            for (int value = 0; value < values.size(); value++) {
                picker.add(value * size + row);
            }
            picker.end(false);
        }
        return picker.build(
                Type.array(element), values.isEmpty() ? Column.of(element, List.of()) : ElementPicker.concat(values));
    }

    private static Evaluator map(FunctionCallSite site) {
        var type = (Type.MapOf) site.call().type();
        boolean ofArrays = !ofArrays(site.call().arguments()).isEmpty();
        return rows -> {
            List<Column> given = Evaluator.evaluateAll(site.arguments(), rows);
            var keys = ofArrays ? (ArrayColumn) given.get(0) : arrayOf(type.key(), everyOther(given, 0), rows.size());
            var values =
                    ofArrays ? (ArrayColumn) given.get(1) : arrayOf(type.value(), everyOther(given, 1), rows.size());
            var keyPicker = new ElementPicker(rows.size());
            var valuePicker = new ElementPicker(rows.size());
            for (int row = 0; row < rows.size(); row++) {
                boolean isNull = keys.isNull(row) || values.isNull(row);
                if (!isNull && keys.length(row) != values.length(row)) {
                    throw site.failure("a map needs as many values as keys", given, row);
                }
                keyPicker.addRange(keys.offsets()[row], keys.offsets()[row + 1]);
                keyPicker.end(isNull);
                valuePicker.addRange(values.offsets()[row], values.offsets()[row + 1]);
                valuePicker.end(isNull);
            }
            ArrayColumn keptKeys = keyPicker.build(keys.type(), keys.elements());
            requireKeys(keptKeys, site, given);
            var entries = new RowColumn(
                    type.entry(),
                    List.of(
                            keptKeys.elements(),
                            valuePicker.build(values.type(), values.elements()).elements()),
                    null);
            return new ArrayColumn(type, keptKeys.offsets(), entries, keptKeys.nulls());
        };
    }

    /** Refuses arrays that cannot be the keys of maps. */
    private static void requireKeys(ArrayColumn keys, FunctionCallSite site, List<Column> operands) {
        Column all = keys.elements();
        for (int row = 0; row < keys.size(); row++) {
            int[] sorted = ArrayFunctions.sortedPositions(keys, row);
            for (int index = 0; index < sorted.length; index++) {
                if (all.isNull(sorted[index])
                        || (index > 0 && all.compare(sorted[index - 1], all, sorted[index]) == 0)) {
                    throw site.failure(
                            "the keys of a map must differ from each other, and none may be NULL", operands, row);
                }
            }
        }
    }
}
