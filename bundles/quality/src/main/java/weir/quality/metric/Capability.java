package weir.quality.metric;

/** A number that a sensor's description in SOSA/SSN may state. */
public enum Capability {
    /** The lower end of its {@code ssn-system:MeasurementRange}. */
    MIN,
    /** The upper end of its {@code ssn-system:MeasurementRange}. */
    MAX,
    /** Its {@code ssn-system:Accuracy}, as a worst-case error. */
    ERROR,
    /** Its {@code ssn-system:Precision}, as a standard error. */
    STANDARD_ERROR,
    /** An accuracy in percent, as a share of the value. */
    RELATIVE_ERROR,
    /** A precision in percent, as a share of the value. */
    RELATIVE_STANDARD_ERROR
}
