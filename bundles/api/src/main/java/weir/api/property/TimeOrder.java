package weir.api.property;

/** Whether a plan's rows come in order of event time. From best to worst. */
public enum TimeOrder {
    /** They do, as every step since their source or their last sort has stated. */
    SORTED,
    /** The rows were in order, and have since passed a step that states nothing. They are not sorted again, nor is a sort left out. */
    UNSTATED,
    /** They come from a stream with a slack or from a step that loses their order, and nothing has sorted them. */
    UNSORTED
}
