package weir.api.plan;

import weir.api.data.Field;

/** A column and the expression that fills it. */
public record Assignment(String name, Expression expression) {
    /** A column that passes through unchanged. */
    public static Assignment keep(Field field) {
        return new Assignment(field.name(), Expression.Reference.to(field));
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
