package weir.operators.rank;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import weir.api.algebra.Rank;
import weir.api.algebra.RowGrouping;
import weir.api.operator.MomentHandling;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Sharding;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.property.PlanPropertyLookup;
import weir.operators.plan.ExplainTextFragments;
import weir.operators.plan.GroupingStepProperties;
import weir.operators.relational.RelationalOperatorFactory;

/** Runs {@link Rank}. */
public final class RankKind implements OperatorKind {
    private static final String LAST_NUMBER = "last_number";

    /** A step that may leave out the rows with a higher number than this. */
    public static Plan upTo(Plan step, long number) {
        return step.withParameters(step.parameters().with(LAST_NUMBER, number));
    }

    /** The highest number that a step must give. */
    public static long lastNumber(Plan step) {
        return step.parameters().find(LAST_NUMBER, Long.class).orElse(Long.MAX_VALUE);
    }

    @Override
    public Description describe() {
        return Description.of(Rank.KIND, "The rows in order, perhaps numbered, and perhaps only the first.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        Rank rank = Rank.of(step);
        var compiledRank = new CompiledRank(step, context);
        boolean retracts = context.properties(rank.input()).mayRetract();
        return new RelationalOperatorFactory(step, rank.bounds())
                .host(
                        rank.extent(),
                        context,
                        () -> new WindowRank(compiledRank),
                        frame -> new ContinuousRank(compiledRank, retracts));
    }

    @Override
    public List<Expression> computedFor(Plan step, int input) {
        Rank rank = Rank.of(step);
        return Stream.concat(
                        rank.partitionBy().stream(), rank.orderBy().stream().map(Rank.Key::expression))
                .toList();
    }

    @Override
    public Sharding sharding(Plan step) {
        Rank rank = Rank.of(step);
        return GroupingStepProperties.sharding(
                rank.extent(), () -> Sharding.byKeys(step, rank.partitionBy(), new Sharding.Order.Unknown()));
    }

    @Override
    public MomentHandling momentHandling(Plan step) {
        return GroupingStepProperties.momentHandling(Rank.of(step).extent());
    }

    @Override
    public String explain(Plan step) {
        Rank rank = Rank.of(step);
        Rank.Ordinal number = rank.number();
        return ExplainTextFragments.sentence(
                ExplainTextFragments.listed("by", rank.orderBy()),
                ExplainTextFragments.listed("for each", rank.partitionBy()),
                number == null ? "" : number.numbering().name().toLowerCase(Locale.ROOT) + " as " + number.column(),
                lastNumber(step) == Long.MAX_VALUE ? "" : "up to " + lastNumber(step),
                rank.offset() == 0 ? "" : "offset " + rank.offset(),
                rank.limit() == null ? "" : "limit " + rank.limit(),
                ExplainTextFragments.of(rank.extent()));
    }

    @Override
    public boolean growsWithoutBound(Plan step, PlanPropertyLookup lookup) {
        Rank rank = Rank.of(step);
        return GroupingStepProperties.onlyGains(rank.extent(), lookup.properties(rank.input()))
                && (rank.limit() == null || rank.extent() == RowGrouping.INSTANT);
    }
}
