package weir.kit;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import weir.api.syntax.Script;

/** Holds the operators of a script to their contract: no split into batches, and no save and restore, changes its output. */
public final class Kit {
    private static final List<Integer> BATCH_SIZES = List.of(1, 3, 1024);

    private final Workbench bench;
    private final Set<String> used = ConcurrentHashMap.newKeySet();

    public Kit(Workbench bench) {
        this.bench = bench;
    }

    /**
     * Runs a script plainly, and then shaken, with batches of several sizes.
     *
     * @throws AssertionError if any run gives other rows, in another order, or at other times
     */
    public Outcome check(Script script, Map<String, String> settings) {
        Outcome plain = bench.run(script, settings);
        for (int size : BATCH_SIZES) {
            compare(plain, shaken(script, settings, size, script.text().hashCode()), size);
        }
        return plain;
    }

    /** One shaken run. */
    public Outcome shaken(Script script, Map<String, String> settings, int batchSize, long seed) {
        var sized = new HashMap<>(settings);
        sized.put("batch_size", Integer.toString(batchSize));
        return bench.wrapping(kind -> new ShakenKind(kind, seed + batchSize, used))
                .run(script, sized);
    }

    private static void compare(Outcome plain, Outcome shaken, int size) {
        if (!plain.rows().equals(shaken.rows()) || !plain.times().equals(shaken.times())) {
            throw new AssertionError("shaken, with batch_size " + size + ", the script gave\n" + shaken.csv() + "at "
                    + shaken.times() + "\nand not\n" + plain.csv() + "at " + plain.times());
        }
    }

    /** The kinds of operator that have been shaken so far. */
    public Set<String> shakenKinds() {
        return Set.copyOf(used);
    }
}
