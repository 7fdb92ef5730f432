package weir.api.property;

import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Takes what a step states of its own rows, beyond its lineage. Whatever it leaves unsaid follows from that and from its inputs.
 * A wrong statement makes wrong results or false labels, and the test kit checks most of them.
 */
@ProviderType
public interface StepPropertyDeclarer {
    /** For a statement that depends on what the step reads. */
    PlanProperties input(int input);

    /**
     * Whether it may retract a row. By default it may if an input may. With a {@link #key} that is {@link ChangelogMode#UPSERT}. A step
     * that retracts gives a {@link TemporalForm#CHANGING_RELATION}, unless it revises early results or states another form.
     */
    StepPropertyDeclarer retracts(boolean may);

    /** As {@link PlanProperties#key}. By default, a step that works row by row keeps its input's key if it keeps those columns. */
    StepPropertyDeclarer key(List<String> columns);

    /** By default it is that of the first input, or the last in the enum's order among those whose columns it carries. */
    StepPropertyDeclarer form(TemporalForm form);

    /** It gives its rows in order of event time, however they come. */
    StepPropertyDeclarer sortsByTime();

    /** It gives what comes of each row of the first input in that row's turn, and at its time. */
    StepPropertyDeclarer keepsOrder();

    /** Its rows may overtake each other, however they come. None is earlier than its watermark. */
    StepPropertyDeclarer losesOrder();

    /** As {@link PlanProperties#delay}. By default it is 0 for the first input of a step that works row by row. */
    StepPropertyDeclarer delay(int input, long most);

    /** This column holds its row's event time. By default, a copy of such a column does if the delay is 0. */
    StepPropertyDeclarer eventTime(String column);

    /** It may keep a row until the watermark moves on. No label past it is then COMPLETE before its window closes. */
    StepPropertyDeclarer holdsRowsBack();

    /** As {@link PlanProperties#earlyBy}. */
    StepPropertyDeclarer earlyBy(long most);

    /** As {@link PlanProperties#lookahead}. */
    StepPropertyDeclarer looksAhead(long most);

    /** It needs only the columns that its lineage names, and does not compare whole rows, so the optimiser may leave out the others. */
    StepPropertyDeclarer ignoresOtherColumns();
}
