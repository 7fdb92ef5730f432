package weir.launcher.felix;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;

/** Installs and starts bundles, and says in a user's words why one will not. */
record BundleInstallation(BundleContext context, ClassPathBundles onClassPath) {
    private static final Pattern MISSING_PACKAGE = Pattern.compile("osgi\\.wiring\\.package=([\\w.]+)");

    void start(List<Path> files) {
        var bundles = new LinkedHashMap<Path, Bundle>();
        files.forEach(file -> bundles.put(file, install(file)));
        bundles.forEach(BundleInstallation::start);
    }

    private String locationOf(Path file) {
        String address = ClassPathBundles.addressOf(file);
        return onClassPath.connect(address).isPresent() ? address : "reference:" + address;
    }

    private Bundle install(Path file) {
        if (!Files.exists(file)) {
            throw refusal(file, "there is no such bundle");
        }
        Bundle bundle;
        try {
            bundle = context.installBundle(locationOf(file));
        } catch (BundleException failure) {
            throw refusal(
                    file,
                    failure.getType() == BundleException.DUPLICATE_BUNDLE_ERROR
                            ? "a bundle of the same name and version is already installed"
                            : "cannot be installed as a bundle: " + rootCause(failure));
        }
        if (bundle.getSymbolicName() == null) {
            throw refusal(file, "this is no OSGi bundle: its manifest has no Bundle-SymbolicName; build it with bnd");
        }
        return bundle;
    }

    private static void start(Path file, Bundle bundle) {
        if (bundle.getHeaders("").get(Constants.FRAGMENT_HOST) != null) {
            return;
        }
        try {
            bundle.start(Bundle.START_TRANSIENT);
        } catch (BundleException failure) {
            throw refusal(
                    file,
                    failure.getType() == BundleException.RESOLVE_ERROR
                            ? "the bundle does not resolve: " + unmet(String.valueOf(failure.getMessage()))
                            : "the bundle failed to start: " + rootCause(failure));
        }
    }

    /** Felix tells which requirement is unmet in its message alone, and first as a filter. */
    private static String unmet(String message) {
        String requirement = message.replaceFirst("(?s) Unresolved requirements:.*", "");
        requirement = requirement.substring(requirement.lastIndexOf(']', requirement.lastIndexOf(';')) + 1);
        Matcher missing = MISSING_PACKAGE.matcher(requirement);
        if (!missing.find()) {
            return "nothing provides " + requirement.strip();
        }
        return "no bundle exports the package " + missing.group(1)
                + (requirement.contains("version") ? " in the version that it needs" : "")
                + "; add one that does, or nest that library in this one";
    }

    private static String rootCause(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause == null ? Objects.toString(failure.getMessage(), failure.toString()) : rootCause(cause);
    }

    private static ScriptException refusal(Path file, String message) {
        return new ScriptException(new Place(file.toString(), 0, 0, ""), message);
    }
}
