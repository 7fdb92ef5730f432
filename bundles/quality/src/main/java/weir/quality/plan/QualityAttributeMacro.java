package weir.quality.plan;

import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.AsofJoin;
import weir.api.algebra.Join;
import weir.api.algebra.Project;
import weir.api.bind.Macro;
import weir.api.data.Type;
import weir.api.operator.Lineage;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.problem.ScriptException;
import weir.api.property.PlanPropertyLookup;
import weir.api.syntax.Name;
import weir.api.syntax.Term;

/** The functions that take a metric's name: {@code name}, {@code side.name}, or a star for all. */
public enum QualityAttributeMacro implements Macro {
    QUALITY("quality", "A quality attribute of the row or the group; QUALITY(*) gives all.", Type.DOUBLE, ""),
    REASON(
            "quality_reason",
            "Why a row has its value of a quality attribute; for a group, why its worst row has.",
            Type.STRING,
            "_reason");

    private final String function;
    private final String help;
    private final Type type;
    private final String suffix;

    QualityAttributeMacro(String function, String help, Type type, String suffix) {
        this.function = function;
        this.help = help;
        this.type = type;
        this.suffix = suffix;
    }

    static Optional<QualityAttributeMacro> behind(Expression.Marker marker) {
        return Stream.of(values())
                .filter(macro -> macro.function.equals(marker.name()))
                .findFirst();
    }

    Type type() {
        return type;
    }

    @Override
    public Description describe() {
        return Description.of(function, help);
    }

    @Override
    public List<Assignment> expand(Term.Call call, Site site) {
        Term argument = call.arguments().size() == 1 ? call.arguments().get(0) : call;
        if (argument instanceof Term.Star star) {
            return expand(star.qualifier(), null, call, site);
        }
        if (argument instanceof Term.Reference reference) {
            return expand(reference.qualifier(), reference.name(), call, site);
        }
        if (argument instanceof Term.Literal literal && literal.value() instanceof String text) {
            return expand(null, new Name(text, literal.place()), call, site);
        }
        throw new ScriptException(argument.place(), call.function().text() + " takes the name of one metric, or *");
    }

    private List<Assignment> expand(@Nullable Name qualifier, @Nullable Name name, Term.Call call, Site site) {
        FromPart side = qualifier == null
                ? new FromPart(site.input(), "")
                : new FromPart(site.input(), "").holding(site.columnsOf(qualifier), site, qualifier);
        NavigableMap<String, MetricSignature> headers = MetricSignature.of(side.plan);
        if (headers.isEmpty()) {
            throw new ScriptException(
                    call.place(),
                    "these rows have no quality attributes; declare some with CREATE QUALITY ON ... WITH (ontology = '...')");
        }
        if (name != null && !headers.containsKey(name.text())) {
            throw ScriptException.unknown(name.place(), "metric", name.text(), headers.keySet());
        }
        return headers.keySet().stream()
                .filter(metric -> name == null || name.is(metric))
                .map(metric -> new Assignment(
                        metric + suffix, new QualityAttributeReference(metric, side.path).marker(this, call.place())))
                .toList();
    }

    /** A part of a FROM clause, and the way to it through the joins. */
    private record FromPart(Plan plan, String path) {
        /** The side of the joins that all of a relation's columns come from. */
        FromPart holding(List<String> columns, PlanPropertyLookup lookup, Name relation) {
            Lineage lineage = Lineage.of(plan, lookup);
            if (lineage instanceof Project project) {
                // A join renames columns and adds some, but unlike a subquery it keeps them all.

                List<Expression> kept =
                        project.columns().stream().map(Assignment::expression).toList();
                List<String> below = columns.stream()
                        .flatMap(column ->
                                project
                                        .inline(Expression.Reference.to(
                                                plan.schema().field(column)))
                                        .columns()
                                        .stream())
                        .toList();
                Plan source = answersSubquery(Lineage.of(plan.input(), lookup))
                        ? plan.input().input()
                        : plan.input();
                boolean keepsAll = source.schema().fields().stream()
                        .map(Expression.Reference::to)
                        .allMatch(kept::contains);
                return keepsAll ? pastJoin(new FromPart(plan.input(), path).holding(below, lookup, relation)) : this;
            }
            for (int index = 0; index < plan.carriedInputs(); index++) {
                Plan input = plan.inputs().get(index);
                if (!plan.is(QualityPlaceholderStep.KIND)
                        && input.schema().names().containsAll(columns)) {
                    if (index > 0 && answersSubquery(lineage)) {
                        throw new ScriptException(
                                relation.place(),
                                "'" + relation.text()
                                        + "' is a subquery of one row, whose quality attributes stay within it; select them there");
                    }
                    return (lineage instanceof Join || lineage instanceof AsofJoin) && !answersSubquery(lineage)
                            ? new FromPart(input, path + index).holding(columns, lookup, relation)
                            : pastJoin(new FromPart(input, path).holding(columns, lookup, relation));
                }
            }
            return this;
        }

        /** Such a join leaves a row's attributes as they are. */
        private static boolean answersSubquery(Lineage lineage) {
            return lineage instanceof Join join && join.subquery() != null;
        }

        private FromPart pastJoin(FromPart below) {
            return below.path.length() > path.length() ? below : this;
        }
    }
}
