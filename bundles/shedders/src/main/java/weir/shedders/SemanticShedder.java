package weir.shedders;

import java.math.BigDecimal;
import java.security.Policy;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.load.Offer;
import weir.api.load.Shedder;
import weir.api.plan.Parameters;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** Drops the rows whose utility ranks lowest among recent ones. Draws decide between rows of the same utility. */
final class SemanticShedder implements Shedder {
    private static final Parameter UTILITY = Parameter.required(
            "utility",
            Parameter.Kind.EXPRESSION,
            "a number or a condition that says what a row is worth; NULL is least");

    @Override
    public Description describe() {
        return Description.of("semantic", "Drops the rows of least utility.", UTILITY);
    }

    @Override
    public Policy policy(Parameters arguments) {
        Type type = arguments.expression(UTILITY.name()).type();
        if (type == Type.STRING || type == Type.BYTES || type.isNested()) {
            throw new IllegalArgumentException("utility must be a number or a condition, not a " + type);
        }
        return new ByRank();
    }

    private static final class ByRank implements Policy {
        /** So many rows of arrears would raise the share from none to all. */
        private static final double MOST_ARREARS = 64;

        private final SheddingUtilitySample recent = new SheddingUtilitySample();

        /** How many more rows should have gone. Utilities may drift, so that the recent ones put the edge in the wrong place. */
        private double arrears;

        @Override
        public double[] choose(Offer offer) {
            Column utilities = offer.values(UTILITY.name());
            double share = offer.share();
            var chances = new double[offer.size()];
            for (int row = 0; row < chances.length; row++) {
                double utility = numberAt(utilities, row);
                recent.see(utility);
                double due = share == 1 ? 1 : Math.max(0, Math.min(1, share + (int) arrears / MOST_ARREARS));
                double part = recent.partAmongLeast(utility, due);
                arrears = Math.max(-MOST_ARREARS, Math.min(MOST_ARREARS, arrears + share - part));
                chances[row] = offer.draw(row) < part ? DROP : CHOSEN;
            }
            return chances;
        }

        private static double numberAt(Column column, int row) {
            if (column.isNull(row)) {
                return Double.NEGATIVE_INFINITY;
            }
            if (column instanceof DoubleColumn numbers) {
                return Double.isNaN(numbers.get(row)) ? Double.NEGATIVE_INFINITY : numbers.get(row) + 0.0;
            }
            if (column instanceof LongColumn wholes) {
                return (double) wholes.get(row);
            }
            if (column.value(row) instanceof BigDecimal wide) {
                return wide.doubleValue();
            }
            return ((BooleanColumn) column).get(row) ? 1 : 0;
        }

        @Override
        public void save(StateWriter out) {
            recent.save(out);
            out.writeDouble(arrears);
        }

        @Override
        public void restore(StateReader in) {
            recent.restore(in);
            arrears = in.readDouble();
        }
    }
}
