package weir.api.property;

/** What a row's event time means. A label speaks of the rows of a stream that have its time, and of those of a relation that stand then. */
public enum TemporalForm {
    /** A row happens at its time. Tables and the results of stepped windows have this form too. */
    STREAM,
    /** A row stands from its time on, for good, as in DISTINCT over a stream or an inner join of two. */
    GROWING_RELATION,
    /** A row stands from its time until it is retracted, as in a continuous window. */
    CHANGING_RELATION
}
