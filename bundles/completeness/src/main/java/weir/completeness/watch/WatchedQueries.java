package weir.completeness.watch;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import weir.api.algebra.WindowCall;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.completeness.ledger.EvidenceLedgerInputs;
import weir.completeness.scope.LabelScope;
import weir.completeness.scope.LabelScopeWithInputs;
import weir.completeness.scope.ScopeTimeRangeMapping;
import weir.support.script.PlanTemplateWithConstants;

/**
 * The queries of a watch, as a plan holds them. Queries that differ only in their leaves share a shape, and those that differ only in constants a template.
 *
 * @param shapes scopes whose parts choose all leaves
 */
record WatchedQueries(
        List<EvidenceLedgerInputs> ledgerInputs,
        List<LabelScope> shapes,
        List<QueryTemplate> templates,
        List<WatchedQuery> queries) {
    private static final String CONSTANT = "$constant";

    /**
     * What some queries have in common.
     *
     * @param conditions for each part of the shape, what a leaf must meet. They read a query's constants as columns, which no rewrite folds
     */
    record QueryTemplate(int number, int shape, List<Expression> conditions, int constantCount) {}

    record WatchedQuery(String name, QueryTemplate template, List<Object> constants) {
        int shape() {
            return template.shape;
        }

        int partCount() {
            return template.conditions.size();
        }

        /** What a leaf of one part must meet. */
        Expression condition(int part) {
            return fill(template.conditions.get(part), constants);
        }
    }

    /** What stands for a query's constant in the conditions of its template. */
    static Expression constant(int number, Type type) {
        return new Expression.Reference(CONSTANT + number, type);
    }

    static Expression fill(Expression condition, List<Object> constants) {
        return condition.transform(part -> part instanceof Expression.Reference column
                        && column.name().startsWith(CONSTANT)
                ? PlanTemplateWithConstants.literal(
                        constants.get(Integer.parseInt(column.name().substring(CONSTANT.length()))), column.type())
                : part);
    }

    /** The window by which a scope's results come, if there is one. */
    static Optional<WindowCall> windowOf(LabelScope scope) {
        List<Optional<WindowCall>> windows = scope.parts()
                .map(part -> part.rules().stream().findFirst().map(ScopeTimeRangeMapping::window))
                .distinct()
                .toList();
        return windows.size() == 1 ? windows.get(0) : Optional.empty();
    }

    static WatchedQueries of(Plan step) {
        LabelScopeWithInputs scopeWithInputs = LabelScopeWithInputs.of(step, 0);
        List<LabelScope> shapes = scopeWithInputs.scope().scopes();
        Parameters parameters = step.parameters();
        int[] partCounts =
                shapes.stream().mapToInt(shape -> (int) shape.parts().count()).toArray();
        List<Expression> conditions = parameters.list("conditions", Expression.class);
        List<Long> constantCounts = parameters.list("constant_counts", Long.class);
        var templates = new ArrayList<QueryTemplate>();
        int first = 0;
        for (long shape : parameters.list("shapes", Long.class)) {
            int end = first + partCounts[(int) shape];
            templates.add(new QueryTemplate(
                    templates.size(),
                    (int) shape,
                    conditions.subList(first, end),
                    Math.toIntExact(constantCounts.get(templates.size()))));
            first = end;
        }
        List<String> names = parameters.list("names", String.class);
        List<Object> constants = parameters.list("constants", Object.class);
        var queries = new ArrayList<WatchedQuery>(names.size());
        first = 0;
        for (long number : parameters.list("templates", Long.class)) {
            QueryTemplate template = templates.get((int) number);
            int end = first + template.constantCount;
            queries.add(new WatchedQuery(names.get(queries.size()), template, constants.subList(first, end)));
            first = end;
        }
        return new WatchedQueries(scopeWithInputs.ledgerInputs(), shapes, templates, queries);
    }

    Plan plan(String kind, Schema schema) {
        var scopeWithInputs = new LabelScopeWithInputs(new LabelScope.UnionScope(shapes), ledgerInputs);
        var constants = new ArrayList<Object>();
        queries.forEach(query -> constants.addAll(query.constants));
        Parameters parameters = scopeWithInputs
                .parameters()
                .with(
                        "shapes",
                        templates.stream()
                                .map(template -> (long) template.shape)
                                .toList())
                .with(
                        "conditions",
                        templates.stream()
                                .flatMap(template -> template.conditions.stream())
                                .toList())
                .with(
                        "constant_counts",
                        templates.stream()
                                .map(template -> (long) template.constantCount)
                                .toList())
                .with("names", queries.stream().map(WatchedQuery::name).toList())
                .with(
                        "templates",
                        queries.stream()
                                .map(query -> (long) query.template.number)
                                .toList())
                .with("constants", constants);
        return Plan.making(kind, parameters, scopeWithInputs.inputs(), schema);
    }
}
