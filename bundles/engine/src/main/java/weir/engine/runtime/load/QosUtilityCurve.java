package weir.engine.runtime.load;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;

/** A utility graph: straight lines between points, and level beyond the ends. */
record QosUtilityCurve(List<UtilityPoint> points) {
    record UtilityPoint(double at, double utility) {}

    /**
     * Reads {@code place:utility, place:utility}.
     *
     * @param places reads a place, and gives NaN for one that will not do
     */
    static QosUtilityCurve of(Options options, Parameter graph, ToDoubleFunction<String> places) {
        var points = new ArrayList<UtilityPoint>();
        for (String text : options.list(graph)) {
            String[] halves = text.split(":", -1);
            var point = new UtilityPoint(
                    places.applyAsDouble(halves[0]), halves.length == 2 ? fraction(halves[1]) : Double.NaN);
            boolean rises = points.isEmpty() ? point.at >= 0 : point.at > points.get(points.size() - 1).at;
            if (!rises || Double.isNaN(point.utility)) {
                throw options.wrong(graph, graph.help());
            }
            points.add(point);
        }
        if (points.isEmpty()) {
            throw options.wrong(graph, graph.help());
        }
        return new QosUtilityCurve(List.copyOf(points));
    }

    /** A number from 0 to 1, or else NaN. */
    static double fraction(String text) {
        try {
            double value = new BigDecimal(text.strip()).doubleValue();
            return value >= 0 && value <= 1 ? value : Double.NaN;
        } catch (NumberFormatException noNumber) {
            return Double.NaN;
        }
    }

    double at(double place) {
        UtilityPoint before = points.get(0);
        for (UtilityPoint after : points) {
            if (place < after.at) {
                return place <= before.at
                        ? before.utility
                        : before.utility
                                + (after.utility - before.utility) * (place - before.at) / (after.at - before.at);
            }
            before = after;
        }
        return before.utility;
    }
}
