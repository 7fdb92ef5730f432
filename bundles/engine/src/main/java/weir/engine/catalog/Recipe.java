package weir.engine.catalog;

import weir.api.syntax.Select;

/** What a query was planned from: its select, and the definitions as they were then. */
public record Recipe(Select select, Catalog definitions) {}
