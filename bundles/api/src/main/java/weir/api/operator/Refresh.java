package weir.api.operator;

import java.util.Map;
import weir.api.data.Batch;
import weir.api.time.Span;

/**
 * The new rows of a table, which take the place of all that it gave.
 *
 * @param underWay for each stream, by name, the times from its watermark to just after its latest row. Some of their rows have met
 *     the old table, and others are yet to come
 */
public record Refresh(Batch rows, Map<String, Span> underWay) {}
