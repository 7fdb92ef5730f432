package weir.completeness.kinds;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import weir.api.algebra.Scan;
import weir.api.bind.Declaration;
import weir.api.bind.Operand;
import weir.api.bind.PlanContext;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plan.Parameters;
import weir.api.plugin.Description;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.api.problem.Warnings;
import weir.api.time.EventTime;
import weir.completeness.evidence.EvidenceCollector;
import weir.completeness.evidence.EvidenceContext;
import weir.completeness.evidence.EvidenceKind;
import weir.completeness.roster.ColumnByNameFinder;
import weir.completeness.roster.RosterHierarchy;

/** Evidence from a relation whose rows each say that some leaves have sent all their rows for some time. */
public final class StatementEvidenceKind implements EvidenceKind {
    static final String NAME = "statements";
    static final String SOURCE = "source";
    static final String ROW_COUNT = "row_count";
    static final Parameter MAX_STATEMENT = Parameter.optional(
            "max_statement",
            Parameter.Kind.TEXT,
            "the longest time that a statement in a stream may count the rows of; 1 day by default");

    private static final long DAY = 86_400_000;

    @Override
    public Description describe() {
        return Description.of(NAME, "A table or a stream says which leaves have sent all their rows.", MAX_STATEMENT);
    }

    @Override
    public Parameters bind(Declaration declaration, PlanContext context) {
        Operand from = Objects.requireNonNull(declaration.from());
        Scan stream = RosterHierarchy.declaredStream(declaration, context);
        for (String bound : List.of(RosterHierarchy.SINCE, RosterHierarchy.UNTIL)) {
            if (ColumnByNameFinder.findAs(from, bound, RosterHierarchy.timeType(stream))
                    .isEmpty()) {
                throw new ScriptException(
                        from.name().place(),
                        "statements need the columns since and until, and "
                                + from.name().text() + " has no " + bound + "; add it, with NULL for no bound");
            }
        }
        warnOfWildcards(from, declaration.relation(), context.warnings());
        Options options = declaration.options();
        Parameters bound = Parameters.NONE
                .with(SOURCE, from.name().text())
                .with(
                        ROW_COUNT,
                        ColumnByNameFinder.findAs(from, ROW_COUNT, Type.BIGINT).isPresent());
        return from.isTable()
                ? bound
                : bound.with(
                        MAX_STATEMENT.name(),
                        options.has(MAX_STATEMENT) ? EvidenceDurationParser.of(options, MAX_STATEMENT, stream) : DAY);
    }

    /** What is absent is a wildcard, so a slip makes a statement vouch for more than was meant. */
    private static void warnOfWildcards(Operand from, Operand stream, Warnings warnings) {
        Optional<RosterHierarchy> hierarchy = RosterHierarchy.under(stream.plan());
        List<String> levels = hierarchy.map(RosterHierarchy::allLevels).orElse(List.of());
        Schema roster = hierarchy.map(RosterHierarchy::columns).orElse(Schema.EMPTY);
        Schema stated = from.plan().schema();
        boolean namesLevel = levels.stream()
                .anyMatch(level -> ColumnByNameFinder.find(stated, level).isPresent());
        List<Scan> sources = Scan.under(from.plan());
        String name = from.name().text();
        for (Field column : stated.fields()) {
            boolean isRead = Stream.of(
                            levels.stream(),
                            Stream.of(RosterHierarchy.SINCE, RosterHierarchy.UNTIL, ROW_COUNT, Scan.MARK),
                            sources.stream().map(Scan::timeColumn))
                    .flatMap(names -> names)
                    .anyMatch(column.name()::equalsIgnoreCase);
            boolean mayBeKey = column.type() == Type.STRING || column.type() == Type.BIGINT;
            if (!isRead
                    && mayBeKey
                    && (!namesLevel
                            || ColumnByNameFinder.find(roster, column.name()).isPresent())) {
                warnings.warn(
                        "columns of " + name + " that narrow nothing",
                        from.name().place() + ": " + column.name() + " is no level of "
                                + stream.name().text() + ", so a statement in " + name
                                + " vouches for leaves whatever it says there; name it as a level of a hierarchy that is declared first, or leave it out");
            }
        }
        sources.stream()
                .filter(source -> source.option("ragged").matches("(?i)true|on|yes"))
                .forEach(
                        source -> warnings.warn(
                                "ragged statements",
                                from.name().place() + ": " + source.name()
                                        + " is ragged, so a statement that was cut short would vouch for ever; leave that option out"));
    }

    @Override
    public long reachPastLatestRow(Parameters bound) {
        return bound.flag(ROW_COUNT) ? EventTime.END : 0;
    }

    @Override
    public EvidenceCollector collector(Parameters bound, EvidenceContext evidenceContext) {
        return new StatementEvidenceCollector(bound, evidenceContext);
    }
}
