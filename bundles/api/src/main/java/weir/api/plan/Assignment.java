package weir.api.plan;

import java.util.List;
import java.util.Optional;
import weir.api.data.Field;

/** A column and the expression that fills it. */
public record Assignment(String name, Expression expression) {
    /** A column that passes through unchanged. */
    public static Assignment keep(Field field) {
        return new Assignment(field.name(), Expression.Reference.to(field));
    }

    /** The expression of the first of them with this name. */
    public static Optional<Expression> find(List<Assignment> assignments, String name) {
        return assignments.stream()
                .filter(each -> each.name.equals(name))
                .findFirst()
                .map(Assignment::expression);
    }

    public Field field() {
        return new Field(name, expression.type());
    }

    @Override
    public String toString() {
        return expression instanceof Expression.Reference reference
                        && reference.name().equals(name)
                ? name
                : name + " := " + expression;
    }
}
