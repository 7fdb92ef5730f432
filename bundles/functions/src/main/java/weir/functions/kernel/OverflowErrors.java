package weir.functions.kernel;

import static weir.api.data.Type.INTERVAL;
import static weir.api.data.Type.TIMESTAMP;

import weir.api.data.Type;

/** What a user is told when a result does not fit its type. */
public final class OverflowErrors {
    public static final String OF_BIGINT = "the result overflows a BIGINT; cast to DOUBLE first";
    public static final String OF_DOUBLE = "the result overflows a DOUBLE; scale or filter the values first";

    private OverflowErrors() {}

    /** Of a type that is not DOUBLE. */
    public static String of(Type type) {
        return switch (type.kind()) {
            case DECIMAL -> "the result overflows a " + type + "; cast to more digits before the point, or to DOUBLE";
            case INTERVAL -> "the result is too long for an INTERVAL; check the unit of the number";
            case TIMESTAMP -> "the result is too far from 1970 for a TIMESTAMP; check the unit of the number";
            default -> OF_BIGINT;
        };
    }
}
