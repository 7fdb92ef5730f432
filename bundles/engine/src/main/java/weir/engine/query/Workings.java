package weir.engine.query;

import java.util.List;
import java.util.Optional;
import weir.api.engine.Query;
import weir.engine.plugins.Fitting;

/** What the running steps behind a query tell of themselves. Any thread may ask. */
public interface Workings {
    /** Those of a query that does not run. */
    Workings NONE = new Workings() {};

    default List<Fitting> fittings() {
        return List.of();
    }

    /** Why a source is not connected, if one is not. */
    default Optional<String> trouble() {
        return Optional.empty();
    }

    default long stateBytes() {
        return 0;
    }

    default long backlogBytes() {
        return 0;
    }

    default Query.Load load() {
        return Query.Load.NONE;
    }
}
