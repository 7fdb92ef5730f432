package weir.completeness.label;

import java.util.List;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.DoubleColumn;
import weir.api.data.Field;
import weir.api.data.LongColumn;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Sharding;
import weir.api.plan.CommonParameters;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.completeness.evaluation.EvidenceCoverageTotals;
import weir.completeness.evaluation.ScopeCoverage;
import weir.completeness.evaluation.ScopeCoverageEvaluator;
import weir.completeness.kinds.EvidenceKindRegistry;
import weir.completeness.scope.LabelScopeWithInputs;

/** On a cluster, adds to each result row what one shard's leaves say of it. Every shard gets every row, and numbers it alike. */
public final class ShardEvidenceKind implements OperatorKind {
    static final String NUMBER = "$row";
    static final Schema COLUMNS = Schema.of(
            new Field(NUMBER, Type.BIGINT),
            new Field("$vouched", Type.DOUBLE),
            new Field("$unvouched", Type.DOUBLE),
            new Field("$missing", Type.DOUBLE),
            new Field("$drops", Type.BIGINT),
            new Field("$nameless", Type.BIGINT));

    private static final String KIND = "findings";

    private final EvidenceKindRegistry kinds;

    public ShardEvidenceKind(EvidenceKindRegistry kinds) {
        this.kinds = kinds;
    }

    static Plan plan(Plan label) {
        return Plan.carrying(KIND, label.parameters(), label.inputs(), COLUMNS);
    }

    /** @param columns those of {@link #COLUMNS} */
    static EvidenceCoverageTotals read(List<Column> columns, int row) {
        return new EvidenceCoverageTotals(
                ((DoubleColumn) columns.get(1)).get(row),
                ((DoubleColumn) columns.get(2)).get(row),
                ((DoubleColumn) columns.get(3)).get(row),
                ((LongColumn) columns.get(4)).get(row),
                ((LongColumn) columns.get(5)).get(row));
    }

    @Override
    public Description describe() {
        return Description.of(KIND, "On a cluster, each result row with what one shard's leaves say of it.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        return new FinalLabelOperator(
                step,
                context,
                new ScopeCoverageEvaluator(
                        LabelScopeWithInputs.of(step, 1), step.input().schema(), kinds, context),
                new ShardEvidenceColumns(step.parameters().flag(CommonParameters.OUTDATED)));
    }

    @Override
    public Sharding sharding(Plan step) {
        List<Expression> leaf = LabelSharding.leafOf(
                LabelScopeWithInputs.of(step, 1).ledgerInputs().get(0));
        return new Sharding.ByKeys(List.of(List.of(), leaf, leaf), List.of(), new Sharding.Order.By(List.of(NUMBER)));
    }

    @Override
    public String explain(Plan step) {
        return "from " + LabelScopeWithInputs.of(step, 1).ledgerInputs().get(0).inWords();
    }

    private static final class ShardEvidenceColumns implements LabelColumnBuilder {
        /** Whether its scope may be too narrow, so that it must vouch for nothing. */
        private final boolean outdated;

        private long next;

        ShardEvidenceColumns(boolean outdated) {
            this.outdated = outdated;
        }

        @Override
        public void add(ScopeCoverage coverage, ColumnBuilder[] columns) {
            EvidenceCoverageTotals own = coverage.totals();
            double vouched = outdated ? 0 : own.vouched();
            double unvouched = outdated ? own.vouched() + own.unvouched() : own.unvouched();
            columns[0].addLong(next++);
            columns[1].addDouble(vouched);
            columns[2].addDouble(unvouched);
            columns[3].addDouble(own.missing());
            columns[4].addLong(own.drops());
            columns[5].addLong(own.namelessDrops());
        }

        @Override
        public void save(StateWriter out) {
            out.writeLong(next);
        }

        @Override
        public void restore(StateReader in) {
            next = in.readLong();
        }
    }
}
