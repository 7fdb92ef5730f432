package weir.formats.ambiguity;

/** A value that can be read in two ways. Its message is the words that follow the value's place. */
public final class AmbiguousValueException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String place;

    public AmbiguousValueException(String place, String message) {
        super(message, null, false, false);
        this.place = place;
    }

    /** The file, the line and the column of the value. */
    public String place() {
        return place;
    }
}
