package weir.api.problem;

/** One thing that is wrong. The message says what, and how to cure it. */
public record Problem(Place place, String message) {
    /** The place, the message and the excerpt, as a user should see them. */
    @Override
    public String toString() {
        String where = place.toString();
        String excerpt = place.excerpt();
        return (where.isEmpty() ? "" : where + ": ") + message + (excerpt.isEmpty() ? "" : "\n" + excerpt);
    }
}
