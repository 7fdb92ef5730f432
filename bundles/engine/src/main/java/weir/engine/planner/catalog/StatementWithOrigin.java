package weir.engine.planner.catalog;

import java.nio.file.Path;
import weir.api.syntax.Statement;

/**
 * A statement, and where it came from.
 *
 * @param index among its script's statements, from 0
 */
public record StatementWithOrigin<S extends Statement>(S statement, SubmittedScript from, int index) {
    public String script() {
        return from.script().name();
    }

    public Path folder() {
        return from.script().folder();
    }

    public <T extends Statement> StatementWithOrigin<T> as(Class<T> kind) {
        return new StatementWithOrigin<>(kind.cast(statement), from, index);
    }
}
