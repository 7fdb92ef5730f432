package weir.functions.kernel;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import weir.api.data.Type;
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
        Function<List<Expression>, List<Signature>> special,
        Function<FunctionCallSite, Evaluator> compiler,
        Function<List<Expression>, Optional<String>> objector)
        implements ScalarFunction {

    public static StockScalarFunction of(
            String name, String help, List<Signature> signatures, Function<FunctionCallSite, Evaluator> compiler) {
        return new StockScalarFunction(
                Description.of(name, help),
                signatures,
                arguments -> List.of(),
                compiler,
                arguments -> Optional.empty());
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

    /** These three are for a function whose help is kept apart from it. */
    public static StockScalarFunction of(
            String name, List<Signature> signatures, Function<FunctionCallSite, Evaluator> compiler) {
        return of(name, name, signatures, compiler);
    }

    public static StockScalarFunction byRow(String name, List<Signature> signatures, RowAtATimeFunction function) {
        return byRow(name, name, signatures, function);
    }

    public static StockScalarFunction ofText(
            String name, List<Signature> signatures, Function<ArgumentCursor, String> function) {
        return ofText(name, name, signatures, function);
    }

    /** The same with signatures that depend on the arguments. Where there are any, they stand in for the others. */
    public StockScalarFunction orFor(Function<List<Expression>, List<Signature>> otherSpecial) {
        return new StockScalarFunction(describe, signatures, otherSpecial, compiler, objector);
    }

    /** The same for every type that is not basic, as the common type of the arguments from one on. */
    public StockScalarFunction orForCommonType(int from, Function<Type, Signature> signature) {
        return orFor(given ->
                Signature.forCommonType(given.subList(Math.min(from, given.size()), given.size()), signature));
    }

    @Override
    public List<Signature> signaturesFor(List<Expression> arguments) {
        List<Signature> found = special.apply(arguments);
        return found.isEmpty() ? signatures : found;
    }

    public StockScalarFunction objecting(Function<List<Expression>, Optional<String>> otherObjector) {
        return new StockScalarFunction(describe, signatures, special, compiler, otherObjector);
    }

    public StockScalarFunction reading(Parameter setting) {
        return new StockScalarFunction(describe.reading(setting), signatures, special, compiler, objector);
    }

    /** The same, but that another function takes the calls in which an argument has a type of some kind. */
    public StockScalarFunction orWhereAny(Predicate<Type> kind, ScalarFunction other) {
        Function<List<Expression>, ScalarFunction> chosen =
                given -> given.stream().map(Expression::type).anyMatch(kind) ? other : this;
        return new StockScalarFunction(
                describe,
                signatures,
                given -> chosen.apply(given).signaturesFor(given),
                site -> chosen.apply(site.call().arguments())
                        .compile(site.call(), site.arguments(), site.surroundings()),
                given -> chosen.apply(given).objection(given));
    }

    /** The same function under another name. */
    public StockScalarFunction alias(String name) {
        var description = new Description(name, describe.help(), describe.parameters(), describe.settings());
        return new StockScalarFunction(description, signatures, special, compiler, objector);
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
