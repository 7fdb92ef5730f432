package weir.api.syntax;

/** Which sides of a join keep the rows that match nothing. */
public enum JoinType {
    INNER,
    LEFT,
    RIGHT,
    FULL;

    public boolean keepsLeft() {
        return this == LEFT || this == FULL;
    }

    public boolean keepsRight() {
        return this == RIGHT || this == FULL;
    }
}
