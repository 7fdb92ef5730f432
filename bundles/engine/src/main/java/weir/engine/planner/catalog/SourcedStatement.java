package weir.engine.planner.catalog;

import java.nio.file.Path;
import weir.api.syntax.Statement;

/**
 * A statement, and where it came from.
 *
 * @param index among its script's statements, from 0
 */
record SourcedStatement<S extends Statement>(S statement, SubmittedScript from, int index) {
    String script() {
        return from.script().name();
    }

    Path folder() {
        return from.script().folder();
    }

    <T extends Statement> SourcedStatement<T> as(Class<T> kind) {
        return new SourcedStatement<>(kind.cast(statement), from, index);
    }
}
