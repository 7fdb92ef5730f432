package weir.functions.operator;

import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import weir.api.data.Column;
import weir.api.data.Field;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.plan.Expression;
import weir.functions.json.JsonToValues;
import weir.functions.kernel.FunctionCallSite;

/** Casts a JSON text to a nested type: it is taken apart into texts, and each of those is cast. */
final class JsonToNestedCast {
    private JsonToNestedCast() {}

    /** @param scalar as for {@link NestedCast} */
    static Evaluator compile(FunctionCallSite site, BiFunction<Type, Type, Evaluator> scalar) {
        Type target = site.call().type();
        Type texts = withTexts(target);
        Evaluator parts = new FunctionCallSite(
                        new Expression.Call("cast", site.call().arguments(), texts),
                        site.arguments(),
                        site.surroundings())
                .byRow((row, results) -> {
                    try {
                        results.addValue(JsonToValues.read(row.getString(0), texts));
                    } catch (IllegalArgumentException unfit) {
                        throw row.failure("the text is no JSON for " + target + ", since " + unfit.getMessage()
                                + "; TRY_CAST gives NULL for such text");
                    }
                });
        UnaryOperator<Column> cast = NestedCast.of(texts, target, scalar);
        return rows -> cast.apply(parts.evaluate(rows));
    }

    /** BYTES stay, since JSON has them in base64. */
    private static Type withTexts(Type type) {
        if (type instanceof Type.RowOf row) {
            return Type.row(row.schema().fields().stream()
                    .map(field -> new Field(field.name(), withTexts(field.type())))
                    .toList());
        }
        if (type instanceof Type.MapOf map) {
            return Type.map(withTexts(map.key()), withTexts(map.value()));
        }
        return type instanceof Type.ArrayOf array
                ? Type.array(withTexts(array.element()))
                : type == Type.BYTES ? type : Type.STRING;
    }
}
