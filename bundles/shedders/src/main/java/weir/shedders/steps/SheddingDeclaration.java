package weir.shedders.steps;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import weir.api.algebra.Scan;
import weir.api.algebra.SheddingSteps;
import weir.api.bind.Arguments;
import weir.api.bind.Declaration;
import weir.api.bind.Operand;
import weir.api.bind.PlanContext;
import weir.api.load.Shedder;
import weir.api.load.SheddingDeclarationKind;
import weir.api.plan.CommonParameters;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.api.time.TimeAmount;

/** {@code CREATE SHEDDING ON stream}. It also binds a query's own shedder, and one that is called in FROM. */
public final class SheddingDeclaration implements SheddingDeclarationKind {

    private static final Parameter SHEDDER =
            Parameter.withDefault("shedder", Parameter.Kind.TEXT, "random", "what chooses the rows to drop");
    private static final Parameter MAX_LATENCY = Parameter.optional(
            "max_latency", Parameter.Kind.DURATION, "how long a row may take; rows are shed to keep to it");
    private static final Parameter DROP =
            Parameter.optional("drop", Parameter.Kind.NUMBER, "a fixed share to drop, from 0 to 1");
    private static final Parameter SEED =
            Parameter.withDefault("seed", Parameter.Kind.INTEGER, "0", "the seed of the draws");
    private static final Parameter OTHERS = Parameter.optional("*", Parameter.Kind.TEXT, "the shedder's own options");
    private static final Parameter ROWS =
            Parameter.required("stream", Parameter.Kind.RELATION, "the rows to choose from");
    private static final List<Parameter> AMOUNT = List.of(DROP, MAX_LATENCY, SEED);

    @Override
    public Description describe() {
        return Description.of(
                NAME,
                "Drops rows of a stream, or of one query, under overload.",
                SHEDDER,
                MAX_LATENCY,
                DROP,
                SEED,
                OTHERS);
    }

    @Override
    public Plan declare(Declaration declaration, PlanContext context) {
        Name name = declaration.relation().name();
        Plan rows = declaration.relation().plan();
        if (!declaration.columns().isEmpty() || declaration.from() != null) {
            throw new ScriptException(
                    declaration.kind().place(), "CREATE SHEDDING on a stream takes neither columns nor FROM");
        }
        if (streamUnder(rows).isEmpty()) {
            throw new ScriptException(
                    name.place(),
                    "CREATE SHEDDING is declared on a stream or a query, and " + name.text() + " is a "
                            + (declaration.relation().isTable()
                                    ? "table"
                                    : "view; declare it on the stream that the view reads"));
        }
        if (rows.is(SheddingSteps.KIND)) {
            throw new ScriptException(
                    declaration.kind().place(), name.text() + " has a shedder already; use CREATE OR REPLACE SHEDDING");
        }
        return declareForQuery(rows, declaration.options(), "", context);
    }

    @Override
    public boolean isFollowed() {
        return true;
    }

    @Override
    public boolean isDeclaredForQueryIn(Plan plan) {
        return plan.steps().stream()
                .anyMatch(step -> step.is(SheddingSteps.CHOOSE)
                        && !SheddingSpec.of(step).owner().isEmpty());
    }

    @Override
    public void checkRevisions(Plan plan, boolean recomputed, Place place) {
        for (Plan step : plan.steps()) {
            if (step.is(SheddingSteps.CHOOSE)
                    && (recomputed
                            || (SheddingSteps.isShared(step)
                                    && Scan.under(step).stream().anyMatch(SheddingDeclaration::hasOwnRows)))) {
                throw new ScriptException(
                        place,
                        "this query takes the late rows or the corrections of " + SheddingSteps.streamOf(step)
                                + ", which a shedder would not choose alike; declare the shedding on the queries that can do without, and not on this one or on the stream");
            }
        }
    }

    /** A live stream's shedder chooses once for all its queries, by the rows' numbers, so those must all see the same rows. */
    private static boolean hasOwnRows(Scan scan) {
        return !scan.finite() && (scan.takesLateRows() || scan.givesLastVersions());
    }

    @Override
    public Plan fitToPeers(Plan plan, Supplier<List<Peer>> peers, PlanContext context) {
        return SheddingWindowFinder.fitted(plan, peers, context);
    }

    /** @param owner the query whose own shedder it is, or the empty text for the stream's */
    @Override
    public Plan declareForQuery(Plan stream, Options options, String owner, PlanContext context) {
        Shedder shedder = context.requirePlugin(Shedder.class, options.text(SHEDDER), options.placeOf(SHEDDER));
        List<Parameter> own = shedder.describe().parameters();
        options.checkKeys(
                Stream.of(List.of(SHEDDER), AMOUNT, own).flatMap(List::stream).toList());
        Parameters values = Parameters.NONE;
        for (Parameter parameter : Stream.concat(AMOUNT.stream(), own.stream()).toList()) {
            if (parameter.required() || parameter.fallback() != null || options.has(parameter)) {
                values = values.with(
                        parameter.name(),
                        parameter.kind() == Parameter.Kind.EXPRESSION
                                ? context.expression(options.text(parameter), options.placeOf(parameter), stream)
                                : options.value(parameter));
            }
        }
        return shed(stream, shedder, values, options::placeOf, owner, owner.isEmpty());
    }

    @Override
    public List<Parameter> parametersOf(Shedder shedder) {
        return Stream.of(List.of(ROWS), AMOUNT, shedder.describe().parameters())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public Plan call(Shedder shedder, Arguments arguments, PlanContext context) {
        Operand rows = arguments.relations().get(0);
        if (rows.isTable()) {
            throw new ScriptException(
                    rows.name().place(),
                    "a shedder takes a stream, and " + rows.name().text() + " is a table");
        }
        Parameters values = arguments.values();
        for (Parameter parameter : shedder.describe().parameters()) {
            if (parameter.kind() == Parameter.Kind.EXPRESSION
                    && values.asMap().get(parameter.name()) instanceof String fallback) {
                values = values.with(
                        parameter.name(),
                        context.expression(fallback, arguments.callee().place(), rows.plan()));
            }
        }
        return shed(rows.plan(), shedder, values, arguments::placeOf, "", false);
    }

    /** The stream, if a plan is no more than that with its declarations. */
    static Optional<Scan> streamUnder(Plan rows) {
        return declarations(rows)
                .filter(step -> step.inputs().isEmpty())
                .flatMap(source -> Scan.under(source).stream())
                .filter(scan -> !scan.table())
                .findFirst();
    }

    private static Stream<Plan> declarations(Plan rows) {
        return rows.carriedInputs() == 1 ? Stream.concat(Stream.of(rows), declarations(rows.input())) : Stream.of(rows);
    }

    private static Plan shed(
            Plan rows,
            Shedder shedder,
            Parameters values,
            Function<Parameter, Place> places,
            String owner,
            boolean shared) {
        Optional<TimeAmount> limit = values.find(MAX_LATENCY.name(), TimeAmount.class);
        double drop = values.find(DROP.name(), Double.class).orElse(0.0);
        if (limit.isPresent() == values.has(DROP.name())) {
            throw new ScriptException(
                    places.apply(DROP),
                    "a shedder takes either max_latency, as in '500 ms', or a fixed drop, as in 0.3; give one of the two");
        }
        if (drop < 0 || drop > 1) {
            throw new ScriptException(places.apply(DROP), "drop must be from 0 to 1, not " + drop);
        }
        if (limit.filter(amount -> amount.amount() == 0 || amount.unit() == TimeAmount.Unit.TICK)
                .isPresent()) {
            throw new ScriptException(
                    places.apply(MAX_LATENCY), "max_latency must be above 0 and have a unit, as in '500 ms'");
        }
        Parameters arguments =
                values.with(DROP.name(), null).with(MAX_LATENCY.name(), null).with(SEED.name(), null);
        try {
            var unused = shedder.policy(arguments);
        } catch (IllegalArgumentException refusal) {
            throw new ScriptException(places.apply(SHEDDER), String.valueOf(refusal.getMessage()));
        }
        List<Expression> leaf = declarations(rows)
                .flatMap(step -> step.parameters().list(CommonParameters.LEAF_KEYS, String.class).stream())
                .<Expression>map(key -> Expression.Reference.to(rows.schema().field(key)))
                .toList();
        var sheddingSpec = new SheddingSpec(
                shedder.describe().name().toLowerCase(Locale.ROOT),
                arguments,
                drop,
                limit.map(TimeAmount::length).orElse(0L),
                values.integer(SEED.name()),
                leaf,
                owner);
        String stream = Scan.under(rows).stream()
                .filter(scan -> !scan.table())
                .findFirst()
                .orElseThrow()
                .name();
        String chance = rows.schema().unusedName((shared ? "$chance(" : "$own_chance(") + stream + ")");
        return new SheddingSteps(rows, stream, chance, shared, sheddingSpec.parameters()).plan();
    }
}
