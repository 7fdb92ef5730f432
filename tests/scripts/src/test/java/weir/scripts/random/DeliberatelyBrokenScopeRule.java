package weir.scripts.random;

import java.util.List;
import java.util.function.UnaryOperator;
import weir.api.operator.OperatorKind;
import weir.api.plan.CommonParameters;
import weir.api.plan.Parameters;
import weir.kit.WrappedOperatorKind;

/** A rule of scope, broken on purpose in the plan that a label step is given. The promise's test must notice each. */
enum DeliberatelyBrokenScopeRule implements UnaryOperator<OperatorKind> {
    ROWS_DO_NOT_COMPETE(scope -> scope.with("competing", scope.has("competing") ? false : null)),
    ONE_SIDE_OF_A_JOIN_IS_ENOUGH(scope -> keeping(scope, "each")),
    ONE_INPUT_OF_A_UNION_IS_ENOUGH(scope -> keeping(scope, "together")),
    THE_STEP_BEFORE_HAS_NO_SAY(scope -> without(scope, "PREVIOUS_STEP")),
    A_SLIDING_WINDOW_HAS_NO_LENGTH(scope -> without(scope, "BACK")),
    EARLIER_ROWS_ARE_NOT_READ(scope -> without(scope, "LOOKBACK")),
    NOTHING_REACHES_ALL_THE_WAY_BACK(scope -> without(scope, "EVER")),
    A_METRIC_HAS_NO_HISTORY(LabelledQueryShape.METRICS, scope -> without(scope, "LOOKBACK")),
    A_LAG_HAS_NO_HISTORY(LabelledQueryShape.LAGS, scope -> without(scope, "LOOKBACK")),
    A_PLUG_IN_READS_NO_EARLIER_TIME(LabelledQueryShape.PLUG_INS, scope -> without(scope, "BACK")),
    A_DAY_ENDS_WITH_THE_ROWS(LabelledQueryShape.PERIODS, scope -> scope.with(CommonParameters.STATELESS, null)),
    A_SUBQUERY_HOLDS_NO_EARLIER_ROWS(LabelledQueryShape.SUBQUERIES, scope -> without(scope, "BACK")),
    THE_OTHER_SIDE_HAS_NO_SAY(LabelledQueryShape.BOUNDED_JOINS, scope -> keeping(scope, "each"));

    /** The queries among which it must show. */
    final LabelledQueryShape shape;

    @SuppressWarnings("ImmutableEnumChecker") // They are functions of their argument alone.
    private final UnaryOperator<Parameters> change;

    DeliberatelyBrokenScopeRule(UnaryOperator<Parameters> change) {
        this(LabelledQueryShape.RELATIONAL, change);
    }

    DeliberatelyBrokenScopeRule(LabelledQueryShape shape, UnaryOperator<Parameters> change) {
        this.shape = shape;
        this.change = change;
    }

    @Override
    public OperatorKind apply(OperatorKind kind) {
        return !kind.describe().name().equals("label")
                ? kind
                : new WrappedOperatorKind(
                        kind,
                        (step, context) ->
                                kind.create(step.withParameters((Parameters) everywhere(step.parameters())), context));
    }

    private Object everywhere(Object value) {
        if (value instanceof Parameters parameters) {
            Parameters changed = parameters;
            for (var entry : parameters.asMap().entrySet()) {
                changed = changed.with(entry.getKey(), everywhere(entry.getValue()));
            }
            return change.apply(changed);
        }
        return value instanceof List<?> list
                ? list.stream().map(this::everywhere).toList()
                : value;
    }

    private static Parameters keeping(Parameters scope, String kind) {
        return kind.equals(scope.asMap().get("is"))
                ? scope.with(
                        "scopes",
                        scope.list("scopes", Parameters.class).stream().limit(1).toList())
                : scope;
    }

    private static Parameters without(Parameters scope, String rule) {
        return !scope.has("rules")
                ? scope
                : scope.with(
                        "rules",
                        scope.list("rules", Parameters.class).stream()
                                .filter(each -> !each.text("kind").equals(rule))
                                .toList());
    }
}
