package weir.launcher;

/**
 * A configuration of {@code java.util.logging} with no handler. Drivers log whole URLs there, past the session that would hide their
 * secrets, and what matters to a user also comes as a failure. It is public for the JDK, which makes one when something first logs.
 */
public final class SilentLoggingConfiguration {
    private static final String CLASS = "java.util.logging.config.class";

    /** A configuration that the user names holds. */
    static void install() {
        if (System.getProperty(CLASS) == null && System.getProperty("java.util.logging.config.file") == null) {
            System.setProperty(CLASS, SilentLoggingConfiguration.class.getName());
        }
    }
}
