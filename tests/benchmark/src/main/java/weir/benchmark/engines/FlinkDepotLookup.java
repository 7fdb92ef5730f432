package weir.benchmark.engines;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.ScalarFunction;
import org.jspecify.annotations.Nullable;
import weir.benchmark.workload.GeneratedVehicleEvents;

/** Q4's table as a function over a map, which spares Flink the machinery of a lookup join. */
public final class FlinkDepotLookup extends ScalarFunction {
    private static final long serialVersionUID = 1;

    private final Map<String, String> names = new HashMap<>();
    private final Map<String, StringData> depots = new HashMap<>();

    FlinkDepotLookup(List<GeneratedVehicleEvents.Vehicle> fleet) {
        fleet.forEach(vehicle -> names.put(vehicle.name(), vehicle.depot()));
    }

    @Override
    public void open(FunctionContext context) {
        var shared = new HashMap<String, StringData>();
        names.forEach((vehicle, depot) -> depots.put(vehicle, shared.computeIfAbsent(depot, StringData::fromString)));
    }

    @DataTypeHint(value = "STRING", bridgedTo = StringData.class)
    public @Nullable StringData eval(String vehicle) {
        return depots.get(vehicle);
    }
}
