package weir.shedders.steps;

import java.util.List;
import weir.api.algebra.SheddingSteps;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;

/**
 * How a step chooses, as its plan holds it.
 *
 * @param drop the share to drop, if that is fixed
 * @param maxLatency in milliseconds, or 0 if the share is fixed
 * @param leaf the columns by which a row finds its leaf
 * @param owner the query that it is declared on, or else the empty text
 */
record SheddingSpec(
        String shedder,
        Parameters arguments,
        double drop,
        long maxLatency,
        long seed,
        List<Expression> leaf,
        String owner) {
    /** The parameter that holds the column of the rows' numbers, on a stream. */
    static final String NUMBER = "number";

    /** The parameter that holds the chances of the shedders that come before it. */
    static final String EARLIER = "earlier";

    static SheddingSpec of(Plan step) {
        Parameters parameters = step.parameters();
        return new SheddingSpec(
                SheddingSteps.shedderOf(step),
                parameters.get("arguments", Parameters.class),
                parameters.get("drop", Double.class),
                SheddingSteps.maxLatencyOf(step),
                parameters.integer("seed"),
                parameters.list("leaf", Expression.class),
                parameters.text("owner"));
    }

    Parameters parameters() {
        return Parameters.NONE
                .with(SheddingSteps.SHEDDER, shedder)
                .with("arguments", arguments)
                .with("drop", drop)
                .with(SheddingSteps.MAX_LATENCY, maxLatency)
                .with("seed", seed)
                .with("leaf", leaf)
                .with("owner", owner);
    }

    /** The shedder with its arguments. */
    String call() {
        return shedder + (arguments.asMap().isEmpty() ? "" : "(" + arguments + ")");
    }

    String inWords() {
        return call() + (maxLatency == 0 ? ", drop = " + drop : ", max_latency = " + maxLatency + " ms") + ", seed = "
                + seed;
    }
}
