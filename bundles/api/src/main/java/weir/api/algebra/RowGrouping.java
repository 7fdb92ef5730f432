package weir.api.algebra;

import weir.api.property.StepPropertyDeclarer;

/** Which of its input's rows a step takes together. */
public enum RowGrouping {
    /** Those of one stepped window, which share an event time and the values of their bounds. */
    STEP,
    /** All of a finite input. The result comes when that ends, at its latest event time; but sorted rows keep their own, and so do groups by event time. */
    WHOLE,
    /** Those that stand at each instant, given insertions and retractions in order of time. It gives changes likewise. */
    INSTANT,
    /** Those of one timed window so far, under EMIT CHANGES. It revises its result with retractions until the window closes. */
    REVISED;

    /** Whether a result is corrected with retractions. */
    public boolean keepsChanging() {
        return this == INSTANT || this == REVISED;
    }

    /** States what holds of any step that takes these rows together. One that gets retractions finds each row again by all its values. */
    void declare(StepPropertyDeclarer properties) {
        if (this != REVISED) {
            properties.holdsRowsBack();
        }
        if (!keepsChanging()) {
            properties.ignoresOtherColumns();
        }
    }
}
