package weir.formats.ambiguity;

/** A habit of writing that one value may not reveal, and another may. */
public enum NumberOrDateConvention {
    DECIMAL_POINT,
    DECIMAL_COMMA,
    DAY_FIRST,
    MONTH_FIRST,
    YEAR_FIRST,
    YEAR_LAST;

    public NumberOrDateConvention rival() {
        return switch (this) {
            case DECIMAL_POINT -> DECIMAL_COMMA;
            case DECIMAL_COMMA -> DECIMAL_POINT;
            case DAY_FIRST -> MONTH_FIRST;
            case MONTH_FIRST -> DAY_FIRST;
            case YEAR_FIRST -> YEAR_LAST;
            case YEAR_LAST -> YEAR_FIRST;
        };
    }
}
