package weir.engine.planner.catalog;

import java.nio.file.Path;
import weir.api.syntax.Statement;
import weir.engine.planner.view.MaterializedViewBinder;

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

    /** A query's statement, or that of the query which keeps a materialized view. */
    public StatementWithOrigin<Statement.CreateQuery> asQuery() {
        return statement instanceof Statement.CreateMaterializedView view
                ? new StatementWithOrigin<>(MaterializedViewBinder.queryOf(view), from, index)
                : as(Statement.CreateQuery.class);
    }

    public <T extends Statement> StatementWithOrigin<T> as(Class<T> kind) {
        return new StatementWithOrigin<>(kind.cast(statement), from, index);
    }
}
