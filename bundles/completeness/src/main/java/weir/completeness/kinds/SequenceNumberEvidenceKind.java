package weir.completeness.kinds;

import weir.api.bind.Declaration;
import weir.api.bind.PlanContext;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.completeness.evidence.EvidenceCollector;
import weir.completeness.evidence.EvidenceContext;
import weir.completeness.evidence.EvidenceKind;
import weir.completeness.roster.ColumnByNameFinder;

/** Evidence from devices that number their rows. */
final class SequenceNumberEvidenceKind implements EvidenceKind {
    static final Parameter SEQUENCE =
            Parameter.required("sequence", Parameter.Kind.TEXT, "the column that numbers each leaf's rows");
    static final Parameter MODULO =
            Parameter.optional("modulo", Parameter.Kind.INTEGER, "the number at which the count wraps to 0");

    @Override
    public Description describe() {
        return Description.of(SEQUENCE.name(), "Each leaf numbers its rows.", SEQUENCE, MODULO);
    }

    @Override
    public Parameters bind(Declaration declaration, PlanContext context) {
        Options options = declaration.options();
        Plan stream = declaration.relation().plan();
        Expression number = ColumnByNameFinder.find(stream.schema(), options.text(SEQUENCE))
                .<Expression>map(Expression.Reference::to)
                .orElseGet(() -> context.expression(options.text(SEQUENCE), options.placeOf(SEQUENCE), stream));
        if (!number.type().isNumber()) {
            throw options.wrong(SEQUENCE, "a column of whole numbers");
        }
        if (options.has(MODULO) && options.integer(MODULO) < 2) {
            throw options.wrong(MODULO, "at least 2");
        }
        return Parameters.NONE
                .with(SEQUENCE.name(), number)
                .with(MODULO.name(), options.has(MODULO) ? options.integer(MODULO) : 0L);
    }

    @Override
    public long reachPastLatestRow(Parameters bound) {
        return 1;
    }

    @Override
    public EvidenceCollector collector(Parameters bound, EvidenceContext evidenceContext) {
        return new SequenceEvidenceCollector(bound, evidenceContext);
    }

    @Override
    public boolean isByLeaf() {
        return true;
    }
}
