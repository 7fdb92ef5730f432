package weir.completeness.label;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.bind.Macro;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plugin.Description;
import weir.api.problem.ScriptException;
import weir.api.syntax.Term;
import weir.completeness.evaluation.ScopeCoverage;
import weir.completeness.evaluation.VouchedShare;
import weir.support.rows.BoxedRow;

/** What can be asked of a result row's scope. A call is a marker until a rewrite puts a label step under it. */
public enum CompletenessLabelFunction implements Macro {
    COMPLETENESS(
            Type.STRING,
            "COMPLETE if no row can be missing from the result row, UNKNOWN if nothing says so, and else PARTIAL."),
    COVERAGE(Type.DOUBLE, "The share of the result row's leaves and time that is vouched for, from 0 to 1."),
    MISSING_ROWS(Type.BIGINT, "About how many rows are missing from the result row, or NULL where nothing tells."),
    MISSING_PARTS(Type.STRING, "The highest nodes and the times that are not vouched for, in words."),
    COMPLETE_PARTS(Type.STRING, "The highest nodes and the times that are vouched for, in words.");

    private final Type type;
    private final String help;

    CompletenessLabelFunction(Type type, String help) {
        this.type = type;
        this.help = help;
    }

    /** The function that an expression is the marker of. */
    public static Optional<CompletenessLabelFunction> markedBy(Expression expression) {
        return Stream.of(values())
                .filter(function -> expression instanceof Expression.Marker marker
                        && marker.name().equals(function.word()))
                .findFirst();
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    public Type type() {
        return type;
    }

    @Override
    public Description describe() {
        return Description.of(word(), help);
    }

    @Override
    public List<Assignment> expand(Term.Call call, Site site) {
        if (!call.arguments().isEmpty() || call.over() != null) {
            throw new ScriptException(
                    call.place(),
                    name() + " speaks of the whole result row, and takes nothing; write " + name() + "()");
        }
        return List.of(new Assignment(word(), new Expression.Marker(word(), List.of(), type, call.place())));
    }

    static BoxedRow valuesOf(List<CompletenessLabelFunction> functions, ScopeCoverage coverage) {
        return valuesOf(functions, coverage, false);
    }

    /** @param underWay whether rows that have arrived may be yet to reach the result */
    static BoxedRow valuesOf(List<CompletenessLabelFunction> functions, ScopeCoverage coverage, boolean underWay) {
        @Nullable Object[] values = new Object[functions.size()];
        Arrays.setAll(values, index -> functions.get(index).of(coverage, underWay));
        return BoxedRow.ofValues(values);
    }

    /** For functions that {@link #addsUp add up}. */
    static BoxedRow valuesOf(List<CompletenessLabelFunction> functions, VouchedShare share) {
        return BoxedRow.ofValues(
                functions.stream().map(function -> function.of(share)).toArray());
    }

    void addTo(ColumnBuilder column, ScopeCoverage coverage) {
        switch (this) {
            case COMPLETENESS -> column.addString(coverage.share().label());
            case COVERAGE -> column.addDouble(coverage.share().coverage());
            case MISSING_ROWS, MISSING_PARTS, COMPLETE_PARTS -> column.addValue(of(coverage, false));
        }
    }

    /** Whether a proof is enough for it, so that shards can each speak of their own leaves. */
    boolean addsUp() {
        return this != MISSING_PARTS && this != COMPLETE_PARTS;
    }

    private @Nullable Object of(ScopeCoverage coverage, boolean underWay) {
        if (this == MISSING_ROWS) {
            return coverage.missingRows();
        }
        if (!addsUp()) {
            return coverage.parts(this == COMPLETE_PARTS);
        }
        return this == COMPLETENESS && underWay && coverage.share().isComplete() ? "PARTIAL" : of(coverage.share());
    }

    private @Nullable Object of(VouchedShare share) {
        return switch (this) {
            case COMPLETENESS -> share.label();
            case COVERAGE -> share.coverage();
            case MISSING_ROWS -> share.missingRows();
            case MISSING_PARTS, COMPLETE_PARTS -> throw new IllegalStateException(this + " needs the whole roster");
        };
    }
}
