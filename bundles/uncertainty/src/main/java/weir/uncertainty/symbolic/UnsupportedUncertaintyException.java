package weir.uncertainty.symbolic;

import weir.api.problem.Place;
import weir.api.problem.ScriptException;

/** Something cannot be computed rightly. The message names the cure, and whoever catches it knows the place. */
public final class UnsupportedUncertaintyException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String reason;

    public UnsupportedUncertaintyException(String reason) {
        super(reason);
        this.reason = reason;
    }

    public String reason() {
        return reason;
    }

    public ScriptException at(Place place) {
        return new ScriptException(place, reason);
    }
}
