package weir.api.operator;

import java.util.Map;
import weir.api.data.Batch;

/**
 * The new rows of a table, which take the place of all that it gave.
 *
 * @param unseen for each stream, by name, the earliest time that neither a row of it nor its watermark has reached
 */
public record Refresh(Batch rows, Map<String, Long> unseen) {}
