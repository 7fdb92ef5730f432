package weir.quality.metric;

import java.util.Locale;

/** How the values of many rows are folded into one. */
public enum Combine {
    MEAN,
    MIN,
    MAX,
    SUM;

    public String iri() {
        return MetricKind.DQ + name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
    }
}
