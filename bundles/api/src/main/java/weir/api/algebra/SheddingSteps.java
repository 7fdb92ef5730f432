package weir.api.algebra;

import java.util.List;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;

/**
 * A stream with a shedder, which is two steps. The first chooses, and adds a column that says what it chose. The second drops.
 * Ledgers read the rows between the two, so they see each row that is shed, in its place among the others.
 *
 * @param stream the name of the stream, or what stands for the rows in a message
 * @param chance the added column: 0 for a row that is shed, else the probability with which it was kept, or NULL if that is not known
 * @param shared whether it is declared on the stream, and so chooses once for all queries
 * @param choice how it chooses, which is its bundle's own business but for {@link #SHEDDER} and {@link #MAX_LATENCY}
 */
public record SheddingSteps(Plan input, String stream, String chance, boolean shared, Parameters choice) {
    /** The kind of the step that chooses. */
    public static final String CHOOSE = "choose";

    /** The kind of the step that drops. */
    public static final String KIND = "shed";

    /** The kind of the step that numbers a stream's rows, so that all its queries can agree on each. */
    public static final String NUMBER = "number";

    /** The kind of the step behind {@code DROPPED(stream)}, which keeps no state. */
    public static final String DROPPED = "dropped";

    /** The parameter of the step that chooses which names its shedder. */
    public static final String SHEDDER = "shedder";

    /** The parameter of the step that chooses which holds its limit in milliseconds, or 0 if it drops a fixed share. */
    public static final String MAX_LATENCY = "max_latency";

    private static final String STREAM = "stream";
    private static final String CHANCE = "chance";
    private static final String SHARED = "shared";

    /** The {@link #chance} of either step. */
    public static Expression.Reference chanceOf(Plan step) {
        return new Expression.Reference(step.parameters().text(CHANCE), Type.DOUBLE);
    }

    public static String streamOf(Plan step) {
        return step.parameters().text(STREAM);
    }

    /** The name of the shedder that a step which chooses runs. */
    public static String shedderOf(Plan choosing) {
        return choosing.parameters().text(SHEDDER);
    }

    public static long maxLatencyOf(Plan choosing) {
        return choosing.parameters().integer(MAX_LATENCY);
    }

    public static boolean isShared(Plan step) {
        return step.parameters().flag(SHARED);
    }

    public Plan plan() {
        Plan choosing = Plan.carrying(CHOOSE, named(choice), List.of(input), Schema.of(new Field(chance, Type.DOUBLE)));
        return Plan.carrying(KIND, named(Parameters.NONE), List.of(choosing), Schema.EMPTY);
    }

    private Parameters named(Parameters parameters) {
        return parameters.with(STREAM, stream).with(CHANCE, chance).with(SHARED, shared);
    }
}
