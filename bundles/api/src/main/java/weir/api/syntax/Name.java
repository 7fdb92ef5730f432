package weir.api.syntax;

import weir.api.problem.Place;

/** A name as it was typed, without its quotes. */
public record Name(String text, Place place) {
    public boolean is(String other) {
        return text.equalsIgnoreCase(other);
    }
}
