package weir.api.algebra;

/** Which of its input's rows a step takes together. */
public enum RowGrouping {
    /** Those of one stepped window, which share an event time and the values of their bounds. */
    STEP,
    /** All of a finite input. The result comes when that ends, at its latest event time; but sorted rows keep their own, and so do groups by event time. */
    WHOLE,
    /** Those that stand at each instant, given insertions and retractions in order of time. It gives changes likewise. */
    INSTANT,
    /** Those of one timed window so far, under EMIT CHANGES. It revises its result with retractions until the window closes. */
    REVISED
}
