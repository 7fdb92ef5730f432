package weir.completeness.ledger;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Project;
import weir.api.algebra.Scan;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Lineage;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.property.PlanPropertyLookup;
import weir.completeness.evidence.EvidenceKind;
import weir.completeness.kinds.DeclaredEvidence;
import weir.completeness.kinds.EvidenceKindRegistry;
import weir.completeness.roster.RosterHierarchy;

/**
 * All that a ledger reads of one stream. The step that keeps the ledger has {@link #inputs} among its own.
 *
 * @param feed the stream's rows and losses in order of arrival, with the columns that the evidence reads
 */
public record EvidenceLedgerInputs(
        Scan stream, Plan feed, @Nullable RosterHierarchy hierarchy, List<DeclaredEvidence> evidence) {
    /** The feed's column that is true for each row that is shed. A live stream always has it, so that it can gain a shedder. */
    static final String SHED = "$shed";

    /** Those of a stream with its declarations. */
    public static EvidenceLedgerInputs of(Plan rows, PlanPropertyLookup lookup) {
        var chances = new ArrayDeque<Expression.Reference>();
        Plan declared = rows;
        for (; Lineage.of(declared, lookup) instanceof Lineage.Shed shed; declared = declared.input()) {
            chances.addFirst(shed.chance());
        }
        var evidence = new ArrayDeque<DeclaredEvidence>();
        Plan step = declared;
        for (; !step.inputs().isEmpty(); step = step.input()) {
            if (step.is(DeclaredEvidence.KIND)) {
                evidence.addFirst(DeclaredEvidence.of(step));
            } else if (Lineage.of(step, lookup) instanceof Lineage.Shed) {
                throw new IllegalStateException("rows are shed where no ledger sees them, by " + step);
            }
        }
        Scan stream = Scan.of(step);
        RosterHierarchy hierarchy = RosterHierarchy.under(declared).orElse(null);
        Set<String> read = new HashSet<>(hierarchy == null ? List.of() : hierarchy.keys());
        evidence.forEach(
                each -> each.parameters().expressions().forEach(expression -> read.addAll(expression.columns())));
        if (stream.isPartitioned()) {
            read.add(Scan.MARK);
        }
        Plan lowest = declared;
        while (!lowest.inputs().isEmpty()
                && chances.stream()
                        .map(Expression.Reference::name)
                        .allMatch(lowest.input().schema()::has)
                && read.stream().allMatch(lowest.input().schema()::has)) {
            lowest = lowest.input();
        }
        List<Assignment> columns = lowest.schema().fields().stream()
                .filter(field -> read.contains(field.name()))
                .map(Assignment::keep)
                .toList();
        var feed = new Project(lowest, columns);
        return new EvidenceLedgerInputs(
                stream,
                (chances.isEmpty() && stream.finite() ? feed : feed.plus(new Assignment(SHED, anyIsZero(chances))))
                        .plan(),
                hierarchy,
                evidence.stream().map(each -> timed(each, stream)).toList());
    }

    private static Expression anyIsZero(Collection<Expression.Reference> chances) {
        return chances.stream()
                .<Expression>map(chance -> new Expression.Call(
                        "=", List.of(chance, new Expression.Literal(0.0, Type.DOUBLE)), Type.BOOLEAN))
                .reduce((one, other) -> new Expression.Call("or", List.of(one, other), Type.BOOLEAN))
                .orElse(new Expression.Literal(false, Type.BOOLEAN));
    }

    private static DeclaredEvidence timed(DeclaredEvidence evidence, Scan stream) {
        Plan stated = evidence.statements();
        if (stated == null) {
            return evidence;
        }
        // A label that counts a keyed stream's rows waits for those within the slack, and so for the statements too.
        boolean waitsOutSlack = stream.givesLastVersions() && evidence.readsRows();
        Plan statements = DropDamagedRowsKind.under(stated);
        return new DeclaredEvidence(
                evidence.kind(),
                evidence.bound(),
                evidence.valid(),
                Scan.readsOnlyTables(statements)
                        ? statements
                        : EvidenceTimeShiftKind.plan(statements, (waitsOutSlack ? 0 : slackOf(stream)) + 1));
    }

    /** Reads back what {@link #parameters} and {@link #inputs} gave. It takes its inputs from the front of the queue. */
    public static EvidenceLedgerInputs of(Parameters parameters, Deque<Plan> inputs) {
        Plan feed = inputs.remove();
        RosterHierarchy hierarchy = parameters
                .find("hierarchy", Parameters.class)
                .map(found -> RosterHierarchy.of(found, inputs.remove()))
                .orElse(null);
        var evidence = new ArrayList<DeclaredEvidence>();
        for (Parameters each : parameters.list("evidence", Parameters.class)) {
            evidence.add(DeclaredEvidence.of(each, each.flag("from") ? inputs.remove() : null));
        }
        return new EvidenceLedgerInputs(Scan.under(feed).get(0), feed, hierarchy, List.copyOf(evidence));
    }

    public Parameters parameters() {
        Parameters parameters = Parameters.NONE.with(
                "evidence",
                evidence.stream()
                        .map(each -> each.parameters().with("from", each.statements() != null))
                        .toList());
        return hierarchy == null ? parameters : parameters.with("hierarchy", hierarchy.parameters());
    }

    /** The feed, then the roster's table if there is one, then each relation of statements. */
    public List<Plan> inputs() {
        var inputs = new ArrayList<>(List.of(feed));
        if (hierarchy != null) {
            inputs.add(hierarchy.table());
        }
        evidence.forEach(each -> Optional.ofNullable(each.statements()).ifPresent(inputs::add));
        return inputs;
    }

    /** For a step that needs to know only which leaves there are, and when the stream begins and ends. */
    public EvidenceLedgerInputs withoutEvidence() {
        return new EvidenceLedgerInputs(stream, feed, hierarchy, List.of());
    }

    /** Whether its feed is no more than columns of the stream, so that the rows and the watermark may reach a ledger by any way. */
    public boolean isFedDirectly(PlanPropertyLookup lookup) {
        return stream.key().isEmpty()
                && feed.steps().stream()
                        .allMatch(step -> step.inputs().isEmpty()
                                || Lineage.of(step, lookup) instanceof Project
                                || step.is(AppendWatermarkColumnKind.KIND));
    }

    /**
     * How much later than a time a row or a statement can be that has a say in what is vouched for then.
     *
     * @param estimates whether missing rows are counted too, from the beat of the rows that follow
     */
    public long lookahead(EvidenceKindRegistry kinds, boolean estimates) {
        return evidence.stream()
                .mapToLong(each -> {
                    EvidenceKind kind = kinds.named(each.kind());
                    return Math.max(
                            kind.reachBeforeRow(each.bound()), estimates ? kind.reachPastLatestRow(each.bound()) : 0);
                })
                .max()
                .orElse(0);
    }

    public Schema rosterColumns() {
        return hierarchy == null ? Schema.EMPTY : hierarchy.columns();
    }

    public String inWords() {
        return stream.name()
                + (evidence.isEmpty()
                        ? " with no evidence"
                        : evidence.stream()
                                .map(DeclaredEvidence::kind)
                                .collect(Collectors.joining(" and ", " by ", "")));
    }

    public long slack() {
        return slackOf(stream);
    }

    private static long slackOf(Scan stream) {
        return Objects.requireNonNullElse(stream.slack(), 0L);
    }
}
