package weir.sketches;

import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Type;
import weir.api.function.Accumulator;
import weir.api.function.AggregateFunction;
import weir.api.function.Signature;
import weir.api.plan.Expression;
import weir.api.plugin.Description;
import weir.sketches.synopsis.Synopsis;

/**
 * Aggregates that take the same arguments and keep the same synopsis, so that one can tell the error of another.
 *
 * @param <C> a call's constants
 * @param valueTypes the types that the first argument may have
 * @param constantTypes the ways in which a call may go on after that
 * @param ofNoRows the result for an empty group
 */
record SketchAggregateFamily<C, S extends Synopsis<S>>(
        List<Type> valueTypes,
        List<List<Type>> constantTypes,
        Function<SketchArgumentReader, C> reader,
        Function<C, S> maker,
        @Nullable Object ofNoRows) {

    /** @param answer the boxed result for a synopsis that has a row */
    AggregateFunction member(String name, String help, Type result, BiFunction<C, S, Object> answer) {
        List<Signature> signatures = valueTypes.stream()
                .flatMap(value -> constantTypes.stream()
                        .map(constants -> Stream.concat(Stream.of(value), constants.stream())
                                .toList()))
                .map(parameters -> new Signature(result, parameters, false))
                .toList();
        return new SketchAggregate<>(this, Description.of(name, help), signatures, answer);
    }

    private record SketchAggregate<C, S extends Synopsis<S>>(
            SketchAggregateFamily<C, S> family,
            Description describe,
            List<Signature> signatures,
            BiFunction<C, S, Object> answer)
            implements AggregateFunction {
        @Override
        public Optional<String> objection(List<Expression> arguments) {
            var sketchArguments = new SketchArgumentReader(arguments);
            C unused = family.reader.apply(sketchArguments);
            return sketchArguments.objection();
        }

        @Override
        public Accumulator accumulator(List<Expression> arguments, Type result) {
            C call = family.reader.apply(new SketchArgumentReader(arguments));
            return new SynopsisAccumulator<>(
                    () -> family.maker.apply(call), result, synopsis -> answer.apply(call, synopsis), family.ofNoRows);
        }
    }
}
