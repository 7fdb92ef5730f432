package weir.functions.kernel;

/** What a user is told when a result does not fit its type. */
public final class OverflowErrors {
    public static final String OF_BIGINT = "the result overflows a BIGINT; cast to DOUBLE first";
    public static final String OF_DOUBLE = "the result overflows a DOUBLE; scale or filter the values first";

    private OverflowErrors() {}
}
