package weir.functions.json;

import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.BOOLEAN;
import static weir.api.data.Type.STRING;

import java.util.List;
import java.util.Optional;
import weir.api.function.Evaluator;
import weir.api.function.Signature;
import weir.functions.kernel.ConstantArguments;
import weir.functions.kernel.FunctionCallSite;
import weir.functions.kernel.StockScalarFunction;

/** The functions and operators that read JSON in a text. The parser is loaded when the first of them runs. */
public final class JsonFunctions {
    private JsonFunctions() {}

    public static List<StockScalarFunction> definitions() {
        Signature byText = Signature.of(STRING, STRING, STRING);
        List<Signature> byStep = List.of(byText, Signature.of(STRING, STRING, BIGINT));
        return List.of(
                StockScalarFunction.of("->", byStep, JsonFunctions::compile),
                StockScalarFunction.of("->>", byStep, JsonFunctions::compile),
                byPath("json_value", List.of(byText)),
                byPath("json_query", List.of(byText)),
                byPath("json_exists", List.of(Signature.of(BOOLEAN, STRING, STRING))),
                byPath(
                        "json_array_length",
                        List.of(Signature.of(BIGINT, STRING), Signature.of(BIGINT, STRING, STRING))),
                StockScalarFunction.of("json_valid", List.of(Signature.of(BOOLEAN, STRING)), JsonFunctions::compile));
    }

    private static StockScalarFunction byPath(String name, List<Signature> signatures) {
        return StockScalarFunction.of(name, signatures, JsonFunctions::compile)
                .objecting(arguments -> arguments.stream()
                        .skip(1)
                        .flatMap(path -> ConstantArguments.textOf(path).stream())
                        .filter(path -> JsonPath.parse(path).isEmpty())
                        .map(path -> "'" + path + "' is no path to one value; " + JsonPath.ADVICE)
                        .findFirst());
    }

    private static Evaluator compile(FunctionCallSite site) {
        String function = site.call().function();
        boolean isOperator = function.startsWith("->");
        Optional<JsonPath> constant = site.arguments().size() == 1
                ? Optional.of(new JsonPath(List.of()))
                : site.constant(1).flatMap(path -> pathOf(path, isOperator));
        return site.byRow((row, results) -> {
            JsonPath path = constant.or(
                            () -> pathOf(row.type(1) == BIGINT ? row.getLong(1) : row.getString(1), isOperator))
                    .orElseThrow(() -> row.failure("that is no path to one value; " + JsonPath.ADVICE));
            JsonText.Value found = null;
            try {
                found = JsonText.find(row.getString(0), path);
            } catch (IllegalArgumentException malformed) {
                if (!function.equals("json_valid")) {
                    throw row.failure("the text is no JSON, since " + malformed.getMessage()
                            + "; pass over such text with CASE WHEN JSON_VALID(...)");
                }
            }
            results.addValue(
                    switch (function) {
                        case "json_valid", "json_exists" -> found != null;
                        case "json_array_length" -> found == null ? null : JsonText.length(found.json());
                        case "json_value" -> found != null && found.isScalar() ? found.plain() : null;
                        case "->>" -> found == null ? null : found.plain();
                        default -> found == null ? null : found.json();
                    });
        });
    }

    /** An operator takes one step, or a path if the text begins as one does and has a step. */
    private static Optional<JsonPath> pathOf(Object written, boolean isOperator) {
        Optional<JsonPath> path = written instanceof String text ? JsonPath.parse(text) : Optional.empty();
        return isOperator
                ? path.filter(parsed -> !parsed.steps().isEmpty()).or(() -> Optional.of(new JsonPath(List.of(written))))
                : path;
    }
}
