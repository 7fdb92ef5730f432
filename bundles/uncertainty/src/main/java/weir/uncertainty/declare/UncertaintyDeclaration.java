package weir.uncertainty.declare;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import weir.api.algebra.Scan;
import weir.api.bind.Declaration;
import weir.api.bind.DeclarationKind;
import weir.api.bind.PlanContext;
import weir.api.data.Field;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.uncertainty.symbolic.FunctionCallBuilder;

/** {@code CREATE UNCERTAINTY ON relation WITH (existence = 'probability', column = 'distribution', ...)}. */
public final class UncertaintyDeclaration implements DeclarationKind {
    private static final Parameter EXISTENCE =
            Parameter.optional("existence", Parameter.Kind.TEXT, "an expression for the probability that a row exists");
    private static final Parameter COLUMN =
            Parameter.optional("*", Parameter.Kind.TEXT, "under a column's name, its distribution");

    @Override
    public Description describe() {
        return Description.of(
                "uncertainty",
                "Gives a relation's rows a probability of existing, and its columns distributions.",
                EXISTENCE,
                COLUMN);
    }

    @Override
    public Plan declare(Declaration declaration, PlanContext context) {
        List<Options.Entry> entries = declaration.options().entries();
        if (declaration.from() != null || !declaration.columns().isEmpty() || entries.isEmpty()) {
            throw new ScriptException(
                    declaration.kind().place(),
                    "CREATE UNCERTAINTY takes options alone, as in WITH (existence = 'confidence', speed = 'GAUSSIAN(speed, 2)')");
        }
        Plan rows = declaration.relation().plan();
        String relation = declaration.relation().name().text().toLowerCase(Locale.ROOT);
        Expression existence = null;
        var distributions = new ArrayList<Assignment>();
        for (Options.Entry entry : entries) {
            refuseRepeat(entry, relation, rows);
            Expression given = context.expression(entry.value(), entry.valuePlace(), rows);
            if (EXISTENCE.matches(entry.key())) {
                existence = existence(entry, given, rows);
            } else {
                Field column = column(entry, rows);
                distributions.add(new Assignment(column.name(), distribution(column, entry, given)));
            }
        }
        return new UncertaintyAnnotation(rows, relation, existence, distributions).plan();
    }

    private static void refuseRepeat(Options.Entry entry, String relation, Plan rows) {
        boolean repeats = rows.steps().stream()
                .filter(step -> step.is(UncertaintyAnnotation.KIND))
                .map(UncertaintyAnnotation::of)
                .filter(annotation -> annotation.relation().equals(relation))
                .anyMatch(annotation -> EXISTENCE.matches(entry.key())
                        ? annotation.existence() != null
                        : annotation.distributions().stream()
                                .anyMatch(column -> column.name().equalsIgnoreCase(entry.key())));
        if (repeats) {
            throw new ScriptException(
                    entry.keyPlace(),
                    "'" + entry.key() + "' is declared for " + relation
                            + " already; CREATE OR REPLACE UNCERTAINTY replaces all that is");
        }
    }

    private static Expression existence(Options.Entry entry, Expression given, Plan rows) {
        if (DistributionDeclarationMacros.behind(given).isPresent()
                && rows.schema().find(entry.key()).isPresent()) {
            throw new ScriptException(
                    entry.keyPlace(),
                    "this option is the probability that a row exists, and not the column of that name; rename the column in a view, and declare on that");
        }
        refuseDistributionsIn(List.of(given));
        return DistributionDeclarationMacros.number(given, entry.valuePlace());
    }

    private static Field column(Options.Entry entry, Plan rows) {
        Field column = rows.schema()
                .find(entry.key())
                .orElseThrow(() -> ScriptException.unknown(
                        entry.keyPlace(),
                        "column",
                        entry.key(),
                        Stream.concat(rows.schema().names().stream(), Stream.of(EXISTENCE.name()))
                                .toList()));
        if (Scan.under(rows).stream().anyMatch(scan -> column.name().equals(scan.timeColumn()))) {
            throw new ScriptException(
                    entry.keyPlace(), "the event time cannot be uncertain; declare a computed column that copies it");
        }
        return column;
    }

    private static Expression distribution(Field column, Options.Entry entry, Expression given) {
        DistributionDeclarationMacros kind = DistributionDeclarationMacros.behind(given)
                .orElseThrow(() -> new ScriptException(
                        entry.valuePlace(), "a distribution is " + DistributionDeclarationMacros.usages()));
        var marker = (Expression.Marker) given;
        refuseDistributionsIn(marker.arguments());
        if (kind != DistributionDeclarationMacros.DISCRETE) {
            if (column.type() != Type.DOUBLE && !(column.type() instanceof Type.Decimal)) {
                throw new ScriptException(
                        entry.keyPlace(),
                        "'" + column.name() + "' is a " + column.type() + ", but a " + kind
                                + " needs a DOUBLE; declare the column as one, or use DISCRETE");
            }
            return new Expression.Marker(marker.name(), marker.arguments(), column.type(), marker.place());
        }
        var arguments = new ArrayList<>(marker.arguments());
        for (int index = 0; index < arguments.size(); index += 2) {
            arguments.set(index, outcome(arguments.get(index), column, marker.place()));
        }
        return new Expression.Marker(marker.name(), arguments, column.type(), marker.place());
    }

    private static Expression outcome(Expression value, Field column, Place place) {
        if (value instanceof Expression.Literal literal && literal.value() == null) {
            return FunctionCallBuilder.nullOf(column.type());
        }
        Expression widened = !value.type().isNumber()
                ? value
                : column.type() == Type.DOUBLE
                        ? FunctionCallBuilder.real(value)
                        : column.type() instanceof Type.Decimal
                                ? FunctionCallBuilder.cast(value, column.type())
                                : value;
        if (widened.type() != column.type()) {
            throw new ScriptException(
                    place,
                    "'" + column.name() + "' is a " + column.type() + ", but " + value + " is a " + value.type()
                            + "; CAST changes a type");
        }
        return widened;
    }

    private static void refuseDistributionsIn(List<Expression> expressions) {
        for (Expression expression : expressions) {
            for (Expression part : expression.parts()) {
                if (DistributionDeclarationMacros.behind(part).isPresent()) {
                    throw DistributionDeclarationMacros.misplaced((Expression.Marker) part);
                }
            }
        }
    }
}
