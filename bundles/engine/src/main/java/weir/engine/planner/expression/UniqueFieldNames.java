package weir.engine.planner.expression;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import weir.api.data.Schema;

/** Gives out names for fields, each of which differs from all before it. */
public final class UniqueFieldNames {
    private final Set<String> taken;
    private final Map<String, Integer> lastNumbers = new HashMap<>();

    public UniqueFieldNames(Schema existing) {
        taken = new HashSet<>(existing.names());
    }

    public String fresh(String wanted) {
        String name = wanted;
        while (!taken.add(name)) {
            name = wanted + "#" + lastNumbers.merge(wanted, 2, (last, first) -> last + 1);
        }
        return name;
    }
}
