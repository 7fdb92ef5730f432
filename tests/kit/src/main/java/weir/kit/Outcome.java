package weir.kit;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.Schema;

/**
 * What a script's last query gave.
 *
 * @param rows boxed, in their order, with their event times in {@code times}
 * @param csv the same as the CSV format prints them
 */
public record Outcome(
        Schema schema,
        List<List<@Nullable Object>> rows,
        List<Long> times,
        String csv,
        List<String> warnings,
        List<String> summary) {}
