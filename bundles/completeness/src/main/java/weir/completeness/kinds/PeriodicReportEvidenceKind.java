package weir.completeness.kinds;

import java.util.List;
import java.util.Optional;
import weir.api.algebra.Scan;
import weir.api.bind.Declaration;
import weir.api.bind.PlanContext;
import weir.api.data.Field;
import weir.api.plan.Parameters;
import weir.api.plugin.Description;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.time.EventTime;
import weir.completeness.evidence.EvidenceCollector;
import weir.completeness.evidence.EvidenceContext;
import weir.completeness.evidence.EvidenceKind;
import weir.completeness.roster.ColumnByNameFinder;
import weir.completeness.roster.RosterHierarchy;

/** Evidence from devices that report at a fixed period. */
final class PeriodicReportEvidenceKind implements EvidenceKind {
    static final String PERIOD = "period";
    static final String PERIOD_COLUMN = "period_column";
    static final String AT_END = "stamped_at_end";
    static final Parameter TOLERANCE = Parameter.withDefault(
            "tolerance", Parameter.Kind.TEXT, "0", "how far the distance between two rows may be off the period");

    private static final Parameter EVERY =
            Parameter.required("every", Parameter.Kind.TEXT, "the period, or a roster column that holds each leaf's");
    private static final Parameter STAMPED =
            Parameter.choice("stamped", List.of("start", "end"), "whether a row's time opens or closes its period");

    @Override
    public Description describe() {
        return Description.of(EVERY.name(), "Each leaf reports at a fixed period.", EVERY, TOLERANCE, STAMPED);
    }

    @Override
    public Parameters bind(Declaration declaration, PlanContext context) {
        Options options = declaration.options();
        Scan stream = RosterHierarchy.declaredStream(declaration, context);
        long tolerance = EvidenceDurationParser.of(options, TOLERANCE, stream);
        Parameters bound = Parameters.NONE
                .with(TOLERANCE.name(), tolerance)
                .with(AT_END, options.text(STAMPED).equalsIgnoreCase("end"));
        Optional<Field> column = RosterHierarchy.under(declaration.relation().plan())
                .flatMap(hierarchy -> ColumnByNameFinder.find(hierarchy.columns(), options.text(EVERY)));
        if (column.isPresent()) {
            return bound.with(PERIOD_COLUMN, column.get().name());
        }
        long period = EvidenceDurationParser.parse(options.text(EVERY), stream)
                .filter(length -> length > 0)
                .orElseThrow(() -> options.wrong(
                        EVERY,
                        EvidenceDurationParser.example(stream) + ", or a column of a roster that is declared before"));
        if (!allows(period, tolerance)) {
            throw options.wrong(TOLERANCE, "under a third of the period");
        }
        return bound.with(PERIOD, period);
    }

    /** With any more, a missed beat could pass for jitter. */
    static boolean allows(long period, long tolerance) {
        return 3.0 * tolerance < period;
    }

    @Override
    public long reachPastLatestRow(Parameters bound) {
        return bound.flag(AT_END) ? 1 : bound.find(PERIOD, Long.class).orElse(EventTime.END);
    }

    @Override
    public long reachBeforeRow(Parameters bound) {
        long tolerance = bound.integer(TOLERANCE.name());
        return bound.flag(AT_END)
                ? EventTime.plus(bound.find(PERIOD, Long.class).orElse(EventTime.END), tolerance)
                : 2 * tolerance;
    }

    @Override
    public EvidenceCollector collector(Parameters bound, EvidenceContext evidenceContext) {
        return new PeriodicEvidenceCollector(bound, evidenceContext);
    }

    @Override
    public boolean isByLeaf() {
        return true;
    }
}
