package weir.api.time;

/** The event times {@code [start, end)}. */
public record Span(long start, long end) {
    public boolean contains(long time) {
        return start <= time && time < end;
    }
}
