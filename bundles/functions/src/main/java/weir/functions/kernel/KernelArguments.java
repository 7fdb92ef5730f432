package weir.functions.kernel;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.plan.Expression;

/** Gathers a kernel's arguments. A constant's column is filled once, and serves every batch that is no longer. */
final class KernelArguments {
    private final @Nullable Column[] constants;

    KernelArguments(List<Expression> arguments) {
        constants = new @Nullable Column[arguments.size()];
        for (int index = 0; index < constants.length; index++) {
            Expression argument = arguments.get(index);
            constants[index] = ConstantArguments.valueOf(argument)
                    .map(value -> Column.repeat(argument.type(), value, 1))
                    .orElse(null);
        }
    }

    /** The positions of the arguments that must be evaluated. */
    int[] varying() {
        return IntStream.range(0, constants.length)
                .filter(index -> constants[index] == null)
                .toArray();
    }

    List<Column> of(IntFunction<Column> evaluation, int size) {
        var columns = new ArrayList<Column>(constants.length);
        for (int index = 0; index < constants.length; index++) {
            Column constant = constants[index];
            if (constant != null && constant.size() < size) {
                constant = constant.take(new int[size]);
                constants[index] = constant;
            }
            columns.add(constant == null ? evaluation.apply(index) : constant);
        }
        return columns;
    }
}
