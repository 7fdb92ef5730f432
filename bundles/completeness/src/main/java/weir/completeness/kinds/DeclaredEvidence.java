package weir.completeness.kinds;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.Schema;
import weir.api.plan.CommonParameters;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;

/**
 * One declaration of evidence. In a plan it is a note, which a rewrite reads and removes.
 *
 * @param valid what a row must meet to count as evidence
 * @param statements the relation after FROM
 */
public record DeclaredEvidence(
        String kind,
        Parameters bound,
        Expression valid,
        @Nullable Plan statements) {
    public static final String KIND = "evidence";

    public static DeclaredEvidence of(Plan note) {
        return of(note.parameters(), note.inputs().size() > 1 ? note.inputs().get(1) : null);
    }

    public static DeclaredEvidence of(Parameters parameters, @Nullable Plan statements) {
        return new DeclaredEvidence(
                parameters.text("kind"),
                parameters.get("bound", Parameters.class),
                parameters.expression("valid"),
                statements);
    }

    /** Whether it goes by the stream's rows, as all does but statements without a count. */
    public boolean readsRows() {
        return statements == null || bound.flag(StatementEvidenceKind.ROW_COUNT);
    }

    public Parameters parameters() {
        return Parameters.NONE.with("kind", kind).with("bound", bound).with("valid", valid);
    }

    Plan on(Plan stream) {
        return Plan.carrying(
                KIND,
                parameters().with(CommonParameters.ADVISED, true),
                statements == null ? List.of(stream) : List.of(stream, statements),
                Schema.EMPTY);
    }
}
