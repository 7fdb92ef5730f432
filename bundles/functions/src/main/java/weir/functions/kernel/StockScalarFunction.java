package weir.functions.kernel;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import weir.api.function.Evaluator;
import weir.api.function.ScalarFunction;
import weir.api.function.Signature;
import weir.api.plan.Expression;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.plugin.Surroundings;

/** A stock scalar function. */
public record StockScalarFunction(
        Description describe,
        List<Signature> signatures,
        Function<FunctionCallSite, Evaluator> compiler,
        Function<List<Expression>, Optional<String>> objector)
        implements ScalarFunction {

    public static StockScalarFunction of(
            String name, String help, List<Signature> signatures, Function<FunctionCallSite, Evaluator> compiler) {
        return new StockScalarFunction(Description.of(name, help), signatures, compiler, arguments -> Optional.empty());
    }

    /** A function that is worked out row by row, and is NULL where any argument is. */
    public static StockScalarFunction byRow(
            String name, String help, List<Signature> signatures, RowAtATimeFunction function) {
        return of(name, help, signatures, site -> site.byRow(function));
    }

    /** The same, for a function that gives a text. */
    public static StockScalarFunction ofText(
            String name, String help, List<Signature> signatures, Function<ArgumentCursor, String> function) {
        return byRow(name, help, signatures, (row, results) -> results.addString(function.apply(row)));
    }

    public StockScalarFunction objecting(Function<List<Expression>, Optional<String>> otherObjector) {
        return new StockScalarFunction(describe, signatures, compiler, otherObjector);
    }

    public StockScalarFunction reading(Parameter setting) {
        return new StockScalarFunction(describe.reading(setting), signatures, compiler, objector);
    }

    /** The same function under another name. */
    public StockScalarFunction alias(String name) {
        var description = new Description(name, describe.help(), describe.parameters(), describe.settings());
        return new StockScalarFunction(description, signatures, compiler, objector);
    }

    @Override
    public Optional<String> objection(List<Expression> arguments) {
        return objector.apply(arguments);
    }

    @Override
    public Evaluator compile(Expression.Call call, List<Evaluator> arguments, Surroundings surroundings) {
        return compiler.apply(new FunctionCallSite(call, arguments, surroundings));
    }
}
