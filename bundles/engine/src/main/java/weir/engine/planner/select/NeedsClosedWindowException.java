package weir.engine.planner.select;

/** A select cannot give its windows early, since a result depends on the order in which all their rows stand. It is then bound anew. */
final class NeedsClosedWindowException extends RuntimeException {
    private static final long serialVersionUID = 1;
}
