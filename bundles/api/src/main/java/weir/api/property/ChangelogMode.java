package weir.api.property;

/** Which changes a plan's rows may carry. */
public enum ChangelogMode {
    /** No row is retracted. */
    APPEND,
    /** Rows may be retracted, and no two that stand agree on {@link PlanProperties#key}. */
    UPSERT,
    /** Rows may be retracted, and only all their values tell them apart. */
    RETRACT
}
