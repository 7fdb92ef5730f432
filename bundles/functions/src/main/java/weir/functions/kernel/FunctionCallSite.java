package weir.functions.kernel;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.plan.Expression;
import weir.api.plugin.Surroundings;
import weir.api.problem.RunException;
import weir.api.problem.Warnings;

/** One call of a function, as it is compiled. */
public record FunctionCallSite(Expression.Call call, List<Evaluator> arguments, Surroundings surroundings) {
    public Type type(int argument) {
        return call.arguments().get(argument).type();
    }

    /** An argument's value, if it is constant and not NULL. */
    public Optional<Object> constant(int argument) {
        return ConstantArguments.valueOf(call.arguments().get(argument));
    }

    /** A text argument that the function's objection has made sure is constant. */
    public String text(int argument) {
        return (String) constant(argument).orElseThrow();
    }

    public ZoneId zone() {
        return surroundings.zone();
    }

    /** Runs a kernel on all the arguments. If a text is the only one to vary, it runs once for each dictionary entry. */
    public Evaluator byColumn(FunctionKernel kernel) {
        return byColumn(kernel, () -> 0);
    }

    /** As {@link #byRow}, for a function that may have to {@link Warnings#guess guess} a local time, which is never remembered. */
    public Evaluator byRowGuessing(Function<Warnings, RowAtATimeFunction> maker) {
        var guesses = new GuessedTimeWarningCounter(surroundings.warnings());
        RowAtATimeFunction function = maker.apply(guesses);
        return byColumn((operands, size) -> ArgumentCursor.applyToEach(function, this, operands, size), guesses::count);
    }

    private Evaluator byColumn(FunctionKernel kernel, LongSupplier guesses) {
        var kernelArguments = new KernelArguments(call.arguments());
        int[] varying = kernelArguments.varying();
        if (varying.length == 1 && type(varying[0]) == Type.STRING) {
            return new DictionaryResultCache(
                    arguments.get(varying[0]),
                    call.type(),
                    texts -> kernel.apply(kernelArguments.of(argument -> texts, texts.size()), texts.size()),
                    guesses);
        }
        return rows -> kernel.apply(
                kernelArguments.of(argument -> arguments.get(argument).evaluate(rows), rows.size()), rows.size());
    }

    /** Runs a function on the first argument alone, and for a text once for each dictionary entry. */
    public Evaluator byFirstArgument(UnaryOperator<Column> function) {
        Evaluator first = arguments.get(0);
        return type(0) == Type.STRING
                ? new DictionaryResultCache(first, call.type(), function::apply)
                : rows -> function.apply(first.evaluate(rows));
    }

    /** Runs a function on each row without a NULL argument, and gives NULL for the others. */
    public Evaluator byRow(RowAtATimeFunction function) {
        return byColumn((operands, size) -> ArgumentCursor.applyToEach(function, this, operands, size));
    }

    /** As {@link #byRow}, for a function of a text that costs much more than looking that up. */
    public Evaluator byDistinctText(RowAtATimeFunction function) {
        var coded = new ArrayList<>(arguments);
        if (Arrays.equals(new KernelArguments(call.arguments()).varying(), new int[] {0})) {
            coded.set(0, new RepeatedTextCoder(arguments.get(0)));
        }
        return new FunctionCallSite(call, coded, surroundings).byRow(function);
    }

    /** Says that a row has no value, quoting the call and the arguments that are not plain to see in it. */
    public RunException failure(String problem, List<Column> operands, int row) {
        var values = new StringJoiner(" and ", " where ", "").setEmptyValue("");
        for (int argument = 0; argument < operands.size(); argument++) {
            if (constant(argument).isEmpty()) {
                values.add(ValueToTextConverter.shortened(
                                call.arguments().get(argument).toString()) + " is "
                        + ValueToTextConverter.quoted(operands.get(argument), row, zone()));
            }
        }
        return new RunException(
                "cannot compute " + ValueToTextConverter.shortened(call.toString()) + values + ": " + problem);
    }
}
