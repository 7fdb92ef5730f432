package weir.api.engine;

import java.util.List;
import weir.api.syntax.Statement;

/**
 * An entry of a session's catalog.
 *
 * @param kind "stream", "table", "view", "materialized view", "sink", "function" or "aggregate"
 * @param transport empty for a view, a function and an aggregate
 * @param bundle the transport's; empty if there is none
 * @param countsTicks whether it is a stream whose event time is a BIGINT that it reads
 * @param declarations those on it, oldest first
 */
public record Defined(
        String name,
        String kind,
        String transport,
        String bundle,
        boolean countsTicks,
        List<Statement.Declare> declarations) {}
