package weir.windows.rows;

import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import weir.api.bind.Arguments;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.api.window.RowWindow;

/** A policy that acts on one value of the row that has just entered. */
record RowConditionWindowPolicy(Expression expression, BiConsumer<RowWindow.Contents, @Nullable Object> action)
        implements RowWindow.Policy {
    static void requireCondition(Arguments arguments, Parameter parameter) {
        Type type = arguments
                .values()
                .find(parameter.name(), Expression.class)
                .map(Expression::type)
                .orElse(Type.BOOLEAN);
        if (type != Type.BOOLEAN) {
            throw new ScriptException(
                    arguments.placeOf(parameter),
                    "a condition is needed here, and this is a " + type + "; compare it with something");
        }
    }

    @Override
    public void entered(RowWindow.Contents contents) {
        action.accept(contents, contents.value(contents.size() - 1, 0));
    }

    @Override
    public List<Expression> watched() {
        return List.of(expression);
    }
}
