package weir.flink.task;

import org.apache.flink.runtime.util.EnvironmentInformation;
import org.jspecify.annotations.Nullable;
import weir.api.problem.RunException;

/** Weir uses internal classes of Flink's, which may change with each minor version. */
public final class FlinkVersion {
    private static final String SUPPORTED = "2.2";

    private FlinkVersion() {}

    /**
     * Checks the Flink on this process's class path.
     *
     * @throws RunException if it is of another version
     */
    public static void checkOwn(String holder, String cure) {
        check(EnvironmentInformation.getVersion(), holder, cure);
    }

    /** @throws RunException if it is another version */
    public static void check(@Nullable String version, String holder, String cure) {
        if (version == null || !(version.startsWith(SUPPORTED + ".") || version.startsWith(SUPPORTED + "-"))) {
            throw new RunException(holder + " has " + (version == null ? "an unknown version" : "version " + version)
                    + ", and Weir works only with Flink " + SUPPORTED + "; " + cure);
        }
    }
}
