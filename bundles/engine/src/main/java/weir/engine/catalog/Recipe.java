package weir.engine.catalog;

import weir.api.syntax.Select;
import weir.api.syntax.Statement;

/** What a query was planned from: its statement, and the definitions and settings as they were then. */
public final class Recipe {
    private final Written<Statement.CreateQuery> written;
    private final Catalog definitions;

    Recipe(Written<Statement.CreateQuery> written, Catalog definitions) {
        this.written = written;
        this.definitions = definitions;
    }

    public Submission submission() {
        return written.from();
    }

    Written<Statement.CreateQuery> written() {
        return written;
    }

    Select select() {
        return written.statement().select();
    }

    Catalog definitions() {
        return definitions;
    }
}
