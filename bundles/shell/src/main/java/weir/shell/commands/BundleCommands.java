package weir.shell.commands;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Descriptor;
import org.apache.felix.service.command.Process;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import weir.api.engine.Query;
import weir.api.problem.Place;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;
import weir.shell.BundleInstaller;
import weir.shell.SharedShellSession;

/** The commands on bundles and their plug-ins. */
@Component(
        service = BundleCommands.class,
        property = {
            "osgi.command.scope=weir",
            "osgi.command.function=plugins",
            "osgi.command.function=install",
            "osgi.command.function=uninstall"
        },
        immediate = true)
public final class BundleCommands {
    private static final Pattern VITAL = Pattern.compile(
            "weir\\.(api|engine|shell)|org\\.apache\\.felix\\.(framework|scr|gogo\\..*)|org\\.osgi\\.(service\\.component|util\\..*)|org\\.jline");

    private final SharedShellSession session;
    private final BundleInstaller bundles;

    @Activate
    public BundleCommands(@Reference SharedShellSession session, @Reference BundleInstaller bundles) {
        this.session = session;
        this.bundles = bundles;
    }

    @Descriptor("list the plug-ins, with the bundle behind each")
    public void plugins(
            @Descriptor("[WORD...]: an extension point, such as window, or a plug-in's name, to see its parameters")
                    String... words) {
        Process.Utils.current()
                .out()
                .print(CatalogListings.plugins(session.engine().plugins(), List.of(words)));
    }

    @Descriptor("install and start a bundle or a feature, or update the bundle of that name under its running queries")
    public void install(CommandSession gogo, @Descriptor("JAR or FEATURE") String... name)
            throws IOException, BundleException {
        String typed = CommandArguments.one(name, "install shifts.jar");
        Path feature = bundles.feature(typed).orElse(null);
        for (Bundle bundle : feature != null
                ? bundles.installFeature(feature)
                : List.of(bundles.installAndKeep(CommandArguments.path(gogo, typed)))) {
            Process.Utils.current()
                    .out()
                    .println(bundle.getSymbolicName() + " " + bundle.getVersion() + " is running, as bundle "
                            + bundle.getBundleId());
        }
    }

    @Descriptor("remove a bundle or a feature; if queries use it, they are listed and it stays")
    public void uninstall(
            @Descriptor("suspend the queries that use it")
                    @org.apache.felix.service.command.Parameter(
                            names = "--force",
                            presentValue = "true",
                            absentValue = "false")
                    boolean force,
            @Descriptor("BUNDLE or FEATURE") String... name)
            throws IOException, BundleException {
        List<Bundle> leaving = bundles.find(CommandArguments.one(name, "uninstall shifts"));
        List<String> names = leaving.stream().map(Bundle::getSymbolicName).toList();
        if (names.stream().anyMatch(VITAL.asMatchPredicate())) {
            throw new ScriptException(Place.NOWHERE, "the engine or the shell cannot run without " + name[0]);
        }
        String users = session.engine().queriesUsing(bundles.withDependants(leaving)).stream()
                .map(Query::name)
                .collect(Collectors.joining(", "));
        if (!users.isEmpty() && !force) {
            throw new RunException("these queries use " + name[0]
                    + ", and would be suspended or could not be planned again, unless another bundle takes over: "
                    + users + "; weir:uninstall --force " + name[0] + " does so");
        }
        for (Bundle bundle : leaving) {
            bundles.uninstall(bundle);
        }
    }
}
