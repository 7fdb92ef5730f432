package weir.quality.plan;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import weir.api.plan.Expression;
import weir.api.problem.Place;

/**
 * Which attribute a query means.
 *
 * @param sides for each of the next joins on the way down, the digit of the input to follow. After those, any will do
 */
record QualityAttributeReference(String name, String sides) {
    /** What a marker of an {@link QualityAttributeMacro} asks for. */
    static Optional<QualityAttributeReference> in(Expression expression) {
        return expression instanceof Expression.Marker marker
                        && QualityAttributeMacro.behind(marker).isPresent()
                ? Optional.of(new QualityAttributeReference(textAt(marker, 0), textAt(marker, 1)))
                : Optional.empty();
    }

    Expression marker(QualityAttributeMacro macro, Place place) {
        return new Expression.Marker(
                macro.describe().name(),
                List.of(DoubleExpressionBuilder.text(name), DoubleExpressionBuilder.text(sides)),
                macro.type(),
                place);
    }

    boolean follows(int side) {
        return sides.isEmpty() || Character.digit(sides.charAt(0), 10) == side;
    }

    QualityAttributeReference belowJoin() {
        return sides.isEmpty() ? this : new QualityAttributeReference(name, sides.substring(1));
    }

    private static String textAt(Expression.Marker marker, int index) {
        return (String) requireNonNull(((Expression.Literal) marker.arguments().get(index)).value());
    }
}
