package weir.api.data;

/** The type of a column. Boxed, its values are Boolean, Long, Double, String and Long, in this order. */
public enum Type {
    BOOLEAN,
    BIGINT,
    DOUBLE,
    STRING,
    /** An instant, in milliseconds since 1970-01-01T00:00Z. */
    TIMESTAMP;

    public boolean isNumeric() {
        return this == BIGINT || this == DOUBLE;
    }
}
