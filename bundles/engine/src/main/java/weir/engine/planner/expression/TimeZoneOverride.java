package weir.engine.planner.expression;

import java.time.ZoneId;
import java.util.Set;
import weir.api.algebra.Scan;
import weir.api.algebra.WindowCall;
import weir.api.data.Type;
import weir.api.function.TypeCoercion;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/**
 * The zone of a scan, a window or a call that another script defined, where that is not the query's own. It is part of each of those
 * and not of a step, so that it stays with them wherever a rewrite moves them. A call is written {@code date@Asia/Tokyo(ts)}.
 */
public final class TimeZoneOverride {
    private static final String ZONE = "$zone";
    private static final String SOURCE = "source";

    /** These only compare or choose among instants, and rewrites know them by name. */
    private static final Set<String> OF_INSTANTS = Set.of(
            "=",
            "<>",
            "<",
            "<=",
            ">",
            ">=",
            "in",
            "is_null",
            "is_distinct",
            "if",
            "coalesce",
            "ifnull",
            "nullif",
            "least",
            "greatest");

    private static final Set<String> FIXED_UNITS = Set.of("MILLISECOND", "SECOND", "MINUTE", "HOUR");

    private TimeZoneOverride() {}

    public static Plan onScan(Plan scan, ZoneId zone) {
        return scan.withParameters(
                scan.parameters().with(SOURCE, Scan.of(scan).source().with(ZONE, zone.getId())));
    }

    public static WindowCall onWindow(WindowCall window, QueryPlanningEnvironment binding) {
        return binding.statesZone()
                ? new WindowCall(
                        window.name(),
                        window.arguments().with(ZONE, binding.zone().getId()))
                : window;
    }

    static Expression.Call onCall(Expression.Call call, QueryPlanningEnvironment binding) {
        return binding.statesZone() && mayReadZone(call)
                ? call.inZone(binding.zone().getId())
                : call;
    }

    static QueryPlanningEnvironment of(Expression.Call call, QueryPlanningEnvironment query) {
        return call.zone().map(query::inZone).orElse(query);
    }

    static ZoneId of(WindowCall window, QueryPlanningEnvironment query) {
        return window.arguments().find(ZONE, String.class).map(ZoneId::of).orElse(query.zone());
    }

    /** The environment in which a scan is read. */
    public static QueryPlanningEnvironment of(Scan scan, QueryPlanningEnvironment query) {
        return scan.source().find(ZONE, String.class).map(query::inZone).orElse(query);
    }

    /** A scan that states the zone in which it is read, so that it is equal for all the queries that can share it. */
    public static Scan stated(Scan scan, QueryPlanningEnvironment query) {
        return Scan.of(onScan(scan.asDeclared().plan(), of(scan, query).zone()));
    }

    private static boolean mayReadZone(Expression.Call call) {
        boolean addsFixedTime = call.function().equals("add_time")
                && call.arguments().get(2) instanceof Expression.Literal unit
                && FIXED_UNITS.contains(String.valueOf(unit.value()));
        return !addsFixedTime
                && !call.function().matches("[-+]")
                && !OF_INSTANTS.contains(call.function())
                && (hasTime(call.type()) || call.arguments().stream().anyMatch(argument -> hasTime(argument.type())));
    }

    private static boolean hasTime(Type type) {
        return type == Type.TIMESTAMP
                || (type.isNested() && TypeCoercion.partsOf(type).stream().anyMatch(TimeZoneOverride::hasTime));
    }
}
