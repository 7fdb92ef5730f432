package weir.functions.aggregate;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import weir.api.data.Type;
import weir.api.function.Accumulator;
import weir.api.function.AggregateFunction;
import weir.api.function.Signature;
import weir.api.plan.Expression;
import weir.api.plugin.Description;

/** A stock aggregate. */
record StockAggregateFunction(
        Description describe,
        List<Signature> signatures,
        Function<List<Expression>, List<Signature>> special,
        Function<Expression.Call, Accumulator> maker,
        Function<List<Expression>, Optional<String>> objector)
        implements AggregateFunction {

    static StockAggregateFunction of(
            String name, String help, List<Signature> signatures, Function<Expression.Call, Accumulator> maker) {
        return new StockAggregateFunction(
                Description.of(name, help), signatures, arguments -> List.of(), maker, arguments -> Optional.empty());
    }

    /** The same aggregate, which objects to arguments in which it does not find a constant that it needs. */
    StockAggregateFunction requiring(Function<List<Expression>, Optional<?>> constant, String objection) {
        return new StockAggregateFunction(
                describe,
                signatures,
                special,
                maker,
                arguments -> constant.apply(arguments).isPresent() ? Optional.empty() : Optional.of(objection));
    }

    /** The same aggregate under another name. */
    StockAggregateFunction alias(String name) {
        return new StockAggregateFunction(Description.of(name, describe.help()), signatures, special, maker, objector);
    }

    /** The same, which also takes so many arguments as they are if one is not basic, and a rule gives a result for them. */
    StockAggregateFunction orOfAnyType(int count, Function<Type, Optional<Type>> resultOfFirst) {
        Function<List<Expression>, List<Signature>> asGiven = given -> {
            List<Type> types = given.stream().map(Expression::type).toList();
            return types.size() != count || types.stream().allMatch(Type::isBasic)
                    ? List.of()
                    : resultOfFirst.apply(types.get(0)).map(result -> new Signature(result, types, false)).stream()
                            .toList();
        };
        return new StockAggregateFunction(describe, signatures, asGiven, maker, objector);
    }

    @Override
    public List<Signature> signaturesFor(List<Expression> arguments) {
        List<Signature> found = special.apply(arguments);
        return found.isEmpty() ? signatures : found;
    }

    @Override
    public Optional<String> objection(List<Expression> arguments) {
        return objector.apply(arguments);
    }

    @Override
    public Accumulator accumulator(List<Expression> arguments, Type result) {
        return maker.apply(new Expression.Call(describe.name(), arguments, result));
    }
}
