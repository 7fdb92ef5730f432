package weir.api.syntax;

import java.util.List;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;

/**
 * The setting under which a script gets the plans that an earlier version gave it. Stored state is bound to its plan, so whatever
 * parses, binds or rewrites a script in a new way must keep the old way under it.
 */
public final class PlanVersionSetting {
    public static final String VERSION_1 = "1.0";
    public static final Parameter SETTING = Parameter.choice(
            "plan_as",
            List.of("current", VERSION_1),
            "'1.0' plans as that version did, to finish a job that it saved on Flink");

    /** Set for a script that version 1.0 stored. It is parsed as it was then, but gets today's rewrites. */
    public static final Parameter STORED_BY_VERSION_1 =
            Parameter.optional("$stored_by_1_0", Parameter.Kind.BOOLEAN, "whether version 1.0 stored the script");

    private PlanVersionSetting() {}

    /** Whether a text means what it did in version 1.0, in which a DECIMAL and a literal with a point were DOUBLEs. */
    public static boolean parsesAsVersion1(Options settings) {
        return isVersion1(settings) || settings.has(STORED_BY_VERSION_1);
    }

    public static boolean isVersion1(Options settings) {
        return settings.text(SETTING).equals(VERSION_1);
    }
}
